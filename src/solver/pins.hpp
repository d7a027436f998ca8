#pragma once

#include "solver/plan.hpp"

// These functions say what pip must be told to install a plan.
namespace cudoctor {

/// Returns the arguments of one `pip install` for each index.
std::vector<Strings> install_arguments(const PackagePlan& plan, const MachineFacts& site);
/// Returns the pins of NVIDIA's wheels that `build` needs and that no build of the set brings.
Strings wheels_for(const Build& build, const BuildSet& builds, const MachineFacts& site);
/// True if `build` can use PyTorch's own copies, which are in a Windows process once it is
/// imported.
bool shares_torchs_libraries(const Build& build, const BuildSet& builds);

} // namespace cudoctor
