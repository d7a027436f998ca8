#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

// The steps of a fix that go through the environment's own pip or uv.
namespace cudoctor {

/// `pip install ARGUMENTS`, after getting pip if the environment has none.
Fix install_steps(const Python& python, Message text, const Strings& arguments);
Fix uninstall_steps(const Python& python, Message text, const Strings& packages);
/// Writes a package's files anew, and touches no other package.
Fix reinstall_steps(const Snapshot& snapshot, const Build& build);
/// Has pip bring the package's dependencies to the versions that it asks for.
Fix complete_steps(const Snapshot& snapshot, const Build& build);
/// Swaps a companion for the release that goes with `anchor`.
Fix match_steps(const Snapshot& snapshot, const Build& anchor, const Companion& rule);
/// Swaps the installed framework for `build`, along with the packages that are bound to it.
Fix replace_steps(const Snapshot& snapshot, const Framework& framework, const Build& build);

/// The swap for a build that uses the GPU, with the driver or Python that it needs; empty if no
/// known build does.
Fix gpu_build_steps(const Snapshot& snapshot, const Framework& framework);
Fix cpu_build_steps(const Snapshot& snapshot, const Framework& framework);
/// Sends the user to the framework's own list of builds.
FixStep choose_build_step(const Snapshot& snapshot, const Framework& framework);

Fix as_alternative(Fix fix);

} // namespace cudoctor
