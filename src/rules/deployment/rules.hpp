#pragma once

#include <cstdint>
#include <optional>

#include "model/deployment.hpp"
#include "model/finding.hpp"

// These rules serve `bundle`, and `check` on a generated project or a bundle.
namespace cudoctor {

/// Returns the deployment's faults that do not depend on the machine.
Findings check_deployment(const Deployment& deployment);
Findings check_settings(const ProjectSettings& settings, const BuildFacts& paddle, Os os);
/// Returns a step that tells the user to put `line` into the settings.
FixStep set_step(const ProjectSettings& settings, const std::string& line,
                 bool alternative = false);
inline Shape shape_of(const std::vector<int>& sizes) { return {sizes.begin(), sizes.end()}; }
/// Checks that the GPU has enough memory for the settings and is fast at their precision.
Findings check_settings_on_gpu(const ProjectSettings& settings, const Gpu& gpu);
/// Judges the system, processor, driver and GPU. `others` holds the findings made so far.
SiteVerdict judge_site(const Deployment& deployment, const Machine& site, Findings others);
/// Calls judge_site, and adds the results of running this program with `--deep`.
SiteVerdict judge_here(const Deployment& deployment, const Snapshot& here, Findings others);

/// Returns the faults that prevent bundling a program, which is the snapshot's only consumer.
/// `forced` allows libraries for different CUDA versions.
Findings check_closure(const Snapshot& snapshot, bool forced);
/// Checks how the libraries of a project's SDK or of a bundle load on this machine.
Findings check_deployment_loads(const Deployment& deployment, const Snapshot& snapshot);

} // namespace cudoctor
