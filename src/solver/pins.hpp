#pragma once

#include "model/action.hpp"
#include "solver/plan.hpp"

// These functions say what pip must be told to install a plan.
namespace cudoctor {

/// Returns one installation for each index.
std::vector<InstallPackages> installations_for(const PackagePlan& plan, const MachineFacts& site);
/// Returns the pins of NVIDIA's wheels that `build` needs and that no build of the set brings.
Strings wheels_for(const Build& build, const BuildSet& builds, const MachineFacts& site);
/// Returns the build whose own libraries `build` can use, because they are in a Windows process
/// once that is imported. It returns null if the set has none.
const Build* find_lender(const Build& build, const BuildSet& builds);

} // namespace cudoctor
