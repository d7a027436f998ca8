#pragma once

#include "apply/context.hpp"
#include "apply/execute.hpp"
#include "apply/nvidia/destination.hpp"
#include "model/repair.hpp"

namespace cudoctor {

struct ToolkitRequest {
    Version cuda; ///< If this is unknown, the target decides.
    std::string into;
    bool through_pip = false;
};

struct ToolkitPlan {
    Toolkit toolkit;
    Fix steps;
    VariableScope scope; ///< This names the framework whose builds are pointed at the toolkit.
    Findings warnings;
};

/// Plans `install cuda`. It downloads only the manifests. Throws Failure.
ToolkitPlan plan_toolkit(const RepairContext& context, const Snapshot& snapshot,
                         const ToolkitRequest& request);
/// Runs the new nvcc, and says how to use it.
void prove_toolkit(const RepairContext& context, const Snapshot& afterwards,
                   const ToolkitPlan& plan, RepairReport& report);

} // namespace cudoctor
