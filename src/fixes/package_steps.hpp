#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

// These fix steps use the environment's own pip or uv.
namespace cudoctor {

PackageTool tool_of(const Python& python);
/// These two functions install pip first if the environment lacks it.
Fix install_steps(const Python& python, Message text, InstallPackages install);
Fix uninstall_steps(const Python& python, Message text, const Strings& packages);
/// Reinstalls one package without touching any other.
Fix reinstall_steps(const Snapshot& snapshot, const Build& build);
/// Makes pip install the package's dependencies in the versions that it requires.
Fix complete_steps(const Snapshot& snapshot, const Build& build);
/// Replaces a companion with the release that matches `anchor`.
Fix match_steps(const Snapshot& snapshot, const Build& anchor, const Companion& rule);
/// Replaces the installed framework with `build`, along with the packages that are bound to it.
Fix replace_steps(const Snapshot& snapshot, const Consumer& consumer, const Build& build);

/// Returns steps to switch to a GPU build, including any change of driver or Python that it needs.
/// The result is empty if no known build can use the GPU.
Fix gpu_build_steps(const Snapshot& snapshot, const Consumer& consumer);
Fix cpu_build_steps(const Snapshot& snapshot, const Consumer& consumer);
/// Sends the user to the framework's own list of builds.
FixStep choose_build_step(const Snapshot& snapshot, const Consumer& consumer);

Fix as_alternative(Fix fix);
/// Appends the steps that `fix` lacks, so that a shared step such as getting pip appears once.
void add_new_steps(Fix& fix, Fix steps);

} // namespace cudoctor
