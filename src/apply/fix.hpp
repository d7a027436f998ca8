#pragma once

#include "apply/context.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// Plans the command `fix`. The report holds what `check` finds, now and once the plan is applied.
Proposal propose_fix(const RepairContext& context, const CollectOptions& target,
                     RepairReport& report);

} // namespace cudoctor
