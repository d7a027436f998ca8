#pragma once

#include "apply/nvidia/destination.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

struct InstallRequest {
    Strings items; ///< Each item is a file, a folder, or a component such as cudnn@8.9.
    DestinationRequest destination;
    bool through_pip = false; ///< True if named components must be installed with pip.
};

/// Plans the `install` command, which installs all of the items or none. Throws Failure.
Proposal propose_install(const RepairContext& context, const CollectOptions& target,
                         const InstallRequest& request, RepairReport& report);

} // namespace cudoctor
