#pragma once

#include <vector>

#include "apply/transaction/journal.hpp"

// These functions undo batches. They work wherever a batch, or its undo, was interrupted.
namespace cudoctor {

/// Returns the files and variables that were changed after the batches, and that `undo` would
/// overwrite. `finished` is true if every step of the batches is known to have run.
Strings find_changed_since(const RepairContext& context, const std::vector<Batch>& batches,
                           bool finished);
/// Returns the path of the backup of the step's old file, or "" if there was no old file.
std::string backup_of(const RepairContext& context, const Batch& batch, const FileStep& step);
/// Returns an unused path for `name` in the journal's `changed-since` folder.
std::string place_for_changed(const RepairContext& context, const Batch& batch,
                              const std::string& name);
/// Anything that was changed after the batch is kept in `changed-since`. Throws Failure.
void undo_batch(const RepairContext& context, const Batch& batch);

/// Returns the files that the batches write or move away.
Strings files_of(const std::vector<Batch>& batches);

} // namespace cudoctor
