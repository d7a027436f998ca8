#pragma once

#include <cstdint>
#include <optional>

#include "solver/fit.hpp"

// The fixes use these functions to pick another build of one installed framework.
namespace cudoctor {

/// The changes that a pick may require of the user besides replacing the package.
enum class AllowedChanges : std::uint8_t { None, Driver, DriverAndPython };

/// Returns a build that runs on the newest GPU in use. It prefers the installed version, then the
/// newest of the same major version, then the newest of all. Compatibility with the other installed
/// frameworks outranks these preferences.
std::optional<Build> pick_gpu_build(const Snapshot& snapshot, const Consumer& consumer,
                                    AllowedChanges allowed);
/// Returns a CPU build of a Python package, with the version preferences of pick_gpu_build.
std::optional<Build> pick_cpu_build(const Snapshot& snapshot, const Consumer& consumer);
/// Returns a build within `specifiers` that fits the machine, for the installed build's device.
std::optional<Build> pick_release(const Snapshot& snapshot, const Consumer& consumer,
                                  const std::string& specifiers);
/// Returns the pip requirement that selects the companion release that matches `anchor`.
std::string pin_companion(const Snapshot& snapshot, const Companion& rule, const Build& anchor);
/// Describes the installed build, including the index from which to reinstall it.
Build installed_build(const Snapshot& snapshot, const Consumer& consumer);

} // namespace cudoctor
