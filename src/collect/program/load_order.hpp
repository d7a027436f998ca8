#pragma once

#include <vector>

#include "loader/image_store.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Returns the libraries of `wanted` that load, and their dependencies, each after its own imports.
/// If they are loaded by path in this order, they bind as in the framework's process.
std::vector<const LibraryUse*> in_load_order(ImageStore& images, const Consumer& consumer,
                                             const std::vector<const LibraryUse*>& wanted);

} // namespace cudoctor
