#pragma once

#include <vector>

#include "apply/transaction/journal.hpp"

// Taking batches back. It works from any point at which they, or an undo of them, were cut off.
namespace cudoctor {

/// The files and variables that `undo` would overwrite. `finished` says that every step of the
/// batches is known to have been taken.
Strings find_changed_since(const RepairContext& context, const std::vector<Batch>& batches,
                           bool finished);
/// Where the step's old file is kept; empty if there was none.
std::string backup_of(const RepairContext& context, const Batch& batch, const FileStep& step);
/// A free path in the change's folder `changed-since`, for something of that name.
std::string place_for_changed(const RepairContext& context, const Batch& batch,
                              const std::string& name);
/// What has changed since goes to the backup's folder, so nothing is lost. Throws Failure.
void undo_batch(const RepairContext& context, const Batch& batch);

/// The files that the batches write or move away.
Strings files_of(const std::vector<Batch>& batches);

} // namespace cudoctor
