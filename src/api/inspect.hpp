#pragma once

#include "api/machine.hpp"
#include "model/inspection.hpp"

namespace cudoctor::api {

struct InspectRequest {
    Strings items;
    bool pip_cache = false;
    Target target;
    MachineFlags machine;
};

struct InspectResult {
    Inspection inspection;
    TargetMachine machine;
    Assessment assessment;
};

Result<InspectResult> inspect(const Session& session, const InspectRequest& request);

} // namespace cudoctor::api
