#pragma once

#include "apply/transaction/changes.hpp"
#include "apply/transaction/journal.hpp"

namespace cudoctor {

/// The steps from what is there to what is wanted. It changes nothing, and throws Failure for what
/// would stop them: rights, space, or a file in use.
Batch plan_batch(const RepairContext& context, const Changes& changes);
void apply_batch(const RepairContext& context, const Batch& batch, const Changes& changes);
/// Throws Failure unless each of the files could be moved or written now.
void require_changeable(const RepairContext& context, const Strings& files);

} // namespace cudoctor
