#pragma once

#include "apply/context.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Adds a step that says how much the steps download, and another for the optional ones. This asks
/// the indexes and mirrors for a limited time, changes nothing and never throws.
void add_download_size(const RepairContext& context, const Snapshot& snapshot, Fix& steps);

} // namespace cudoctor
