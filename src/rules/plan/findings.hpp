#pragma once

#include "model/finding.hpp"
#include "solver/plan.hpp"

namespace cudoctor {

/// Says why the GPU goes unused or nothing fits, with the smallest change as the fix, and which
/// builds are unconfirmed.
Findings plan_findings(const PackagePlan& plan, const Requests& requests, const Snapshot& machine);

} // namespace cudoctor
