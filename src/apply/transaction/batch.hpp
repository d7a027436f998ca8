#pragma once

#include "apply/transaction/changes.hpp"
#include "apply/transaction/journal.hpp"

namespace cudoctor {

/// Plans the steps from the current state to the wanted state, without changing anything. Throws
/// Failure if missing permissions, lack of space or a file in use would stop them.
Batch plan_batch(const RepairContext& context, const Changes& changes);
void apply_batch(const RepairContext& context, const Batch& batch, const Changes& changes);
/// Throws Failure unless each of the files could be moved or written now.
void require_changeable(const RepairContext& context, const Strings& files);

} // namespace cudoctor
