#pragma once

#include <string>

#include "model/finding.hpp"
#include "model/machine.hpp"

namespace cudoctor {

/// Returns the action as one shell command line, or "" for no action. Paths and values are quoted
/// so that the shell takes them literally.
std::string shell_line(const Action& action, Shell shell, Os os);
std::string shell_quoted(std::string text, Shell shell);

} // namespace cudoctor
