#pragma once

#include <vector>

#include "apply/transaction/journal.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct UndoPlan {
    Fix steps; ///< For the person who approves it.
    /// The change's batches, without the steps that must not be taken back.
    std::vector<Batch> batches;
    /// Releases that were installed since. Each is moved away whole before the batches are undone.
    std::vector<Package> evictions;
    std::vector<Message> notes;
};

/// The folders that must be locked while the change is taken back.
Strings folders_to_lock(const RepairContext& context, const std::vector<Batch>& batches);
/// Throws Failure if something has changed since. With `force` it throws only where no whole
/// release can be brought back to the place that it came from.
UndoPlan plan_undo(const RepairContext& context, const Journal& journal, bool force);

} // namespace cudoctor
