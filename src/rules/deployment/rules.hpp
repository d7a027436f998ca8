#pragma once

#include <cstdint>
#include <optional>

#include "model/deployment.hpp"
#include "model/finding.hpp"

// The rules of `bundle`, and of `check` on a generated project or a bundle.
namespace cudoctor {

/// What is wrong with it on any machine.
Findings check_deployment(const Deployment& deployment);
Findings check_settings(const ProjectSettings& settings, const BuildFacts& paddle, Os os);
/// Has the user put `line` into the settings.
FixStep set_step(const ProjectSettings& settings, const std::string& line,
                 bool alternative = false);
inline Shape shape_of(const std::vector<int>& sizes) { return {sizes.begin(), sizes.end()}; }
/// The memory that the settings take, and their precision.
Findings check_settings_on_gpu(const ProjectSettings& settings, const Gpu& gpu);
/// The system, the processor, the driver and the GPU. `others` are those already found.
SiteVerdict judge_site(const Deployment& deployment, const Machine& site, Findings others);
/// The same with what `--deep` saw of this very program.
SiteVerdict judge_here(const Deployment& deployment, const Snapshot& here, Findings others);

/// What keeps a program, the snapshot's only framework, from being bundled. `forced` lets parts
/// for different CUDAs pass.
Findings check_closure(const Snapshot& snapshot, bool forced);
/// What the loader makes of a project's SDK or of a bundle on this machine.
Findings check_deployment_loads(const Deployment& deployment, const Snapshot& snapshot);

} // namespace cudoctor
