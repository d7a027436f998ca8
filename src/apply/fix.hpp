#pragma once

#include "apply/context.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// Plans the `fix` command. The report gets the current findings, and is updated after the repairs.
Proposal propose_fix(const RepairContext& context, const CollectOptions& target,
                     RepairReport& report);

} // namespace cudoctor
