#pragma once

#include <vector>

#include "apply/execute.hpp"

namespace cudoctor {

/// One way of a finding's fix, in the form in which `fix` shows and takes it.
struct Repair {
    Finding finding;
    VariableScope scope;
    Fix steps;
};

/// The ways in which software alone can mend the finding, the preferred one first.
std::vector<Repair> repairs_for(const RepairContext& context, const Snapshot& snapshot,
                                const Finding& finding);
/// True if `earlier` changes packages that `later` was worked out from, so that it is out of date
/// then.
bool depends_on(const Repair& later, const Repair& earlier, const Snapshot& snapshot);

} // namespace cudoctor
