#pragma once

#include <string>

#include "base/platform.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// Returns a script that applies the changes to the shell that runs it. cmd cannot edit a list
/// safely, so for cmd each list's `front` must be the whole new value.
std::string variable_script(const VariableChanges& changes, Shell shell, Os os);

/// Returns the command that makes this shell run the script of `cudoctor use`.
std::string activation_line(const Version& cuda, Shell shell);

} // namespace cudoctor
