#pragma once

#include "apply/context.hpp"
#include "apply/nvidia/destination.hpp"

namespace cudoctor {

/// Plans the download of the newest Paddle Inference SDK that starts with `version` and fits the
/// machine. Throws Failure.
Plan plan_paddle_sdk(const RepairContext& context, const Snapshot& snapshot, const Version& version,
                     const DestinationRequest& wanted);

} // namespace cudoctor
