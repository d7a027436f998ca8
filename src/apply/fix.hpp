#pragma once

#include "apply/context.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// `fix` repairs what these functions report. The host differs from call to call, as repairs are
/// simulated.
struct Examination {
    std::function<Snapshot(const Host&)> collect;
    std::function<Findings(const Snapshot&)> diagnose;
};

/// Plans the `fix` command. The report gets the current findings, and is updated after the repairs.
Proposal propose_fix(const RepairContext& context, const CollectOptions& target,
                     const Examination& examination, RepairReport& report);

} // namespace cudoctor
