#pragma once

#include "apply/nvidia/destination.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

struct InstallRequest {
    Strings items; ///< Files, folders, and names such as cudnn@8.9.
    DestinationRequest destination;
    bool through_pip = false; ///< For the names.
};

/// Plans the command `install`, which installs all of the items or none. Throws Failure.
Proposal propose_install(const RepairContext& context, const CollectOptions& target,
                         const InstallRequest& request, RepairReport& report);

} // namespace cudoctor
