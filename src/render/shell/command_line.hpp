#pragma once

#include <string>

#include "model/finding.hpp"
#include "model/machine.hpp"

namespace cudoctor {

/// The action as one line to type at the shell's prompt; empty for no action. Whatever the paths
/// and values hold, the shell takes them as text.
std::string shell_line(const Action& action, Shell shell, Os os);
std::string shell_quoted(std::string text, Shell shell);

} // namespace cudoctor
