#pragma once

#include "api/machine.hpp"
#include "fixes/plan_steps.hpp"

namespace cudoctor::api {

struct PlanRequest {
    Strings packages;
    PlanFormat format = PlanFormat::Pip;
    Target target;
    MachineFlags machine;
};

Result<PlanReport> plan(const Session& session, const PlanRequest& request);

} // namespace cudoctor::api
