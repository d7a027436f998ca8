#pragma once

#include "model/action.hpp"
#include "solver/plan.hpp"

namespace cudoctor {

/// Returns one pip installation for each package index.
std::vector<InstallPackages> installations_for(const PackagePlan& plan, const MachineFacts& site);
/// Returns the pins of NVIDIA's wheels that `build` needs and that no build of the set brings.
Strings wheels_for(const Build& build, const BuildSet& builds, const MachineFacts& site);
/// Returns the set's build of this package, or null.
const Build* build_of(std::string_view package, const BuildSet& builds);
/// Returns a build whose bundled libraries `build` can use, or null. This works on Windows, where
/// importing the lender loads its libraries into the process.
const Build* find_lender(const Build& build, const BuildSet& builds);

} // namespace cudoctor
