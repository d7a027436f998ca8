#pragma once

#include <string>

#include "collect/python/activation/script_state.hpp"

namespace cudoctor {

/// The status of `test` with these arguments.
Truth evaluate_test(const ScriptState& state, const Strings& arguments, bool takes_patterns);

/// What a program prints, for those that scripts build paths with; else the unknown mark.
std::string predict_output(const ScriptState& state, const Strings& command);

/// Whether the command is of a tool that rewrites the shell's variables, as `module load` is.
bool manages_variables(const Strings& command);

// Git Bash writes C:\tools as /c/tools, and parts a list by colons.
std::string to_git_bash_list(const std::string& windows_list);
std::string from_git_bash_list(const std::string& list);
/// The path as programs outside the shell need it.
std::string native_path(const Host& host, const std::string& path);

} // namespace cudoctor
