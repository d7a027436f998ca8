#pragma once

#include "model/finding.hpp"
#include "solver/plan.hpp"

namespace cudoctor {

enum class PlanFormat : std::uint8_t { Pip, Uv, Requirements };
constexpr auto names_of(PlanFormat /*tag*/) { return enum_names("pip", "uv", "requirements"); }

/// Returns the steps that install a plan's packages, and the driver and libraries that they need.
Fix plan_steps(const PackagePlan& plan, const Snapshot& machine, PlanFormat format);
/// Returns the folder that `install paddle-sdk` makes by default.
std::string sdk_folder_name(const Build& build);

} // namespace cudoctor
