#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

// The steps of a fix that go through the environment's own pip or uv.
namespace cudoctor {

PackageTool tool_of(const Python& python);
/// These two get pip first, if the environment has none.
Fix install_steps(const Python& python, Message text, InstallPackages install);
Fix uninstall_steps(const Python& python, Message text, const Strings& packages);
/// Writes a package's files anew, and touches no other package.
Fix reinstall_steps(const Snapshot& snapshot, const Build& build);
/// Has pip bring the package's dependencies to the versions that it asks for.
Fix complete_steps(const Snapshot& snapshot, const Build& build);
/// Swaps a companion for the release that goes with `anchor`.
Fix match_steps(const Snapshot& snapshot, const Build& anchor, const Companion& rule);
/// Swaps the installed framework for `build`, along with the packages that are bound to it.
Fix replace_steps(const Snapshot& snapshot, const Consumer& consumer, const Build& build);

/// The swap for a build that uses the GPU, with the driver or Python that it needs; empty if no
/// known build does.
Fix gpu_build_steps(const Snapshot& snapshot, const Consumer& consumer);
Fix cpu_build_steps(const Snapshot& snapshot, const Consumer& consumer);
/// Sends the user to the framework's own list of builds.
FixStep choose_build_step(const Snapshot& snapshot, const Consumer& consumer);

Fix as_alternative(Fix fix);

} // namespace cudoctor
