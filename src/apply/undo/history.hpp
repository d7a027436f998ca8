#pragma once

#include <string>
#include <vector>

#include "apply/context.hpp"
#include "model/repair.hpp"

// The command `undo`. Each function throws Failure.
namespace cudoctor {

std::vector<RecordedChange> list_changes(const RepairContext& context);
/// Without an `id` it takes the unfinished change, or else the latest. Unless `force`, it refuses
/// if something has changed since.
Proposal take_back(const RepairContext& context, const std::string& id, bool force,
                   RepairReport& report);
/// Deletes the backups of that change. Without an `id` it deletes those of every change that has
/// ended, and the unfinished downloads.
Proposal prune_backups(const RepairContext& context, const std::string& id, RepairReport& report);

} // namespace cudoctor
