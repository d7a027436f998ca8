#pragma once

#include <string>
#include <vector>

#include "apply/context.hpp"
#include "model/repair.hpp"

// These functions implement the `undo` command. Each throws Failure.
namespace cudoctor {

std::vector<RecordedChange> list_changes(const RepairContext& context);
/// Without an `id`, undoes the unfinished change, or else the latest one. Refuses if something has
/// been modified since, unless `force` is set.
Proposal take_back(const RepairContext& context, const std::string& id, bool force,
                   RepairReport& report);
/// Deletes the backups of change `id`. Without an `id`, deletes the backups of all changes that
/// have ended, and the partial downloads.
Proposal prune_backups(const RepairContext& context, const std::string& id, RepairReport& report);

} // namespace cudoctor
