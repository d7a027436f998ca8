#pragma once

#include "model/finding.hpp"
#include "solver/plan.hpp"

namespace cudoctor {

/// Reports unconfirmed builds, and why the GPU goes unused or nothing fits, with the smallest fix.
Findings plan_findings(const PackagePlan& plan, const Requests& requests, const Snapshot& machine);

} // namespace cudoctor
