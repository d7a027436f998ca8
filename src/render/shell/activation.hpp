#pragma once

#include <string>

#include "base/platform.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// A script that makes the changes in the shell that runs it. cmd has no safe way to edit a list,
/// so for it each list's `front` must be the whole new value.
std::string variable_script(const VariableChanges& changes, Shell shell, Os os);

/// What to type so that this shell runs the script of `cudoctor use`.
std::string activation_line(const Version& cuda, Shell shell);

} // namespace cudoctor
