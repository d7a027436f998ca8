#pragma once

#include <vector>

#include "apply/execute.hpp"

namespace cudoctor {

/// A repair is one alternative of a finding's fix, in the form that `fix` shows and runs.
struct Repair {
    Finding finding;
    VariableScope scope;
    Fix steps;
};

/// Returns the automatic repairs of the finding, with the preferred one first.
std::vector<Repair> repairs_for(const RepairContext& context, const Snapshot& snapshot,
                                const Finding& finding);
/// True if `earlier` changes packages that `later` was planned from, which makes `later` outdated.
bool depends_on(const Repair& later, const Repair& earlier, const Snapshot& snapshot);

} // namespace cudoctor
