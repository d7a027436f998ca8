#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Returns steps to install a driver that still supports the GPU. `minimum` may be unknown.
Fix driver_steps(const Machine& machine, const Version& minimum);

/// Points CUDA_PATH or CUDA_HOME at a toolkit of this major version, or asks to install one.
FixStep choose_toolkit_step(const Snapshot& snapshot, const Version& cuda);
/// `python` is the interpreter whose framework is to use the toolkit, if there is one.
FixStep install_toolkit_step(const Version& cuda, const std::string& python = {});

FixStep unset_step(const Variable& variable);
/// Removes folders from LD_LIBRARY_PATH (PATH on Windows). Returns nothing if none is listed there.
std::optional<FixStep> remove_from_library_path(const Snapshot& snapshot, const Strings& folders);
FixStep prepend_to_library_path(const Snapshot& snapshot, const Strings& folders);

} // namespace cudoctor
