#pragma once

#include "model/machine.hpp"
#include "os/host.hpp"

namespace cudoctor {

System collect_system(const Host& host);
/// The folders that the variables name and that do not answer. Comes before any look at them.
Strings find_silent_entries(const Host& host);
/// Windows: the part of PATH that is all users', and comes before the user's own.
Strings read_machine_path(const Host& host);

/// The nearest shell among our ancestors: $SHELL names only the login shell.
Shell detect_shell(const Host& host);
/// Whether the snapshot keeps the variable of this name.
bool bears_on_diagnosis(const std::string& name);
/// Whether a variable's value should be the folder of a CUDA toolkit.
bool names_toolkit(std::string_view variable);

} // namespace cudoctor
