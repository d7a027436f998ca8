#pragma once

#include <optional>
#include <string>

#include "model/finding.hpp"
#include "model/machine.hpp"

namespace cudoctor {

/// Returns the step that installs a library with the system's package manager, or says where a user
/// of Windows gets it. Returns nothing for a library that the table does not list.
std::optional<FixStep> system_package_step(const System& system, const std::string& library);
/// Returns the command that installs these packages of Debian's, or none on another system.
Strings apt_command(const System& system, const Strings& packages);

} // namespace cudoctor
