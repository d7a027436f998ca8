#pragma once

#include <vector>

#include "loader/image_store.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Those of `wanted` that load, and what they import, each after its own imports. Loaded by their
/// paths in this order, they bind as in the framework's process.
std::vector<const LibraryUse*> in_load_order(ImageStore& images, const Consumer& consumer,
                                             const std::vector<const LibraryUse*>& wanted);

} // namespace cudoctor
