#pragma once

#include "model/machine.hpp"
#include "os/host.hpp"

namespace cudoctor {

System collect_system(const Host& host);
/// Returns the unresponsive folders that the variables name. Call it before reading any of them.
Strings find_silent_entries(const Host& host);
/// Returns the machine-wide part of PATH on Windows, which comes before the user's own part.
Strings read_machine_path(const Host& host);

/// Returns the nearest shell among the parent processes, since $SHELL names only the login shell.
Shell detect_shell(const Host& host);
/// True if the snapshot keeps the variable of this name.
bool bears_on_diagnosis(const std::string& name);
/// True if the variable's value should be the folder of a CUDA toolkit.
bool names_toolkit(std::string_view variable);

} // namespace cudoctor
