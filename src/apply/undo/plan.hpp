#pragma once

#include <vector>

#include "apply/transaction/journal.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct UndoPlan {
    Fix steps; ///< These steps are only shown to the user for approval.
    /// These are the change's batches, without the steps that must not be undone.
    std::vector<Batch> batches;
    /// These releases were installed after the change. They are moved away before the undo.
    std::vector<Package> evictions;
    std::vector<Message> notes;
};

Strings folders_to_lock(const RepairContext& context, const std::vector<Batch>& batches);
/// Throws Failure if something was modified after the change. With `force`, throws only if a
/// complete release cannot be restored to its original place.
UndoPlan plan_undo(const RepairContext& context, const Journal& journal, bool force);

} // namespace cudoctor
