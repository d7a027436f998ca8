#pragma once

#include <cstdint>
#include <optional>

#include "solver/fit.hpp"

// The solver as the fixes use it: for one framework that is installed.
namespace cudoctor {

/// What a pick may ask the user to change besides the package.
enum class AllowedChanges : std::uint8_t { None, Driver, DriverAndPython };

/// A build of the framework that runs on the newest GPU in use: the installed version if there is
/// one, else the newest of its major, else the newest. One that goes with the other frameworks
/// installed comes first.
std::optional<Build> pick_gpu_build(const Snapshot& snapshot, const Consumer& consumer,
                                    AllowedChanges allowed);
/// Likewise for the CPU, of a Python package.
std::optional<Build> pick_cpu_build(const Snapshot& snapshot, const Consumer& consumer);
/// What pip must be told so that it takes the release of a companion that goes with `anchor`.
std::string pin_companion(const Snapshot& snapshot, const Companion& rule, const Build& anchor);
/// The installed build itself, with the place to get it from again.
Build installed_build(const Snapshot& snapshot, const Consumer& consumer);

} // namespace cudoctor
