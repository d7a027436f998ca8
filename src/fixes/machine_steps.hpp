#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// The steps of a fix that concern the driver and the search path.
namespace cudoctor {

/// Installing the driver, no newer than the GPU can have. `minimum` may be unknown.
Fix driver_steps(const Machine& machine, const Version& minimum);

/// Points CUDA_PATH or CUDA_HOME at a toolkit of this major, or else says to install one.
FixStep choose_toolkit_step(const Snapshot& snapshot, const Version& cuda);

/// Takes folders off LD_LIBRARY_PATH, or off PATH on Windows; nothing if none is on it.
std::optional<FixStep> remove_from_library_path(const Snapshot& snapshot, const Strings& folders);
FixStep prepend_to_library_path(const Snapshot& snapshot, const Strings& folders);

} // namespace cudoctor
