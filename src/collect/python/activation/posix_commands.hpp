#pragma once

#include <string>

#include "collect/python/activation/script_state.hpp"

namespace cudoctor {

/// Returns the result of the shell's `test` command with these arguments.
Truth evaluate_test(const ScriptState& state, const Strings& arguments, bool takes_patterns);

/// Returns the output of a command that scripts use to build paths, or else `unknown_text`.
std::string predict_output(const ScriptState& state, const Strings& command);

/// True if the command rewrites the shell's variables, as `module load` does.
bool manages_variables(const Strings& command);

// Git Bash writes C:\tools as /c/tools, and separates a list's entries with colons.
std::string to_git_bash_list(const std::string& windows_list);
std::string from_git_bash_list(const std::string& list);
/// Converts a path to the form that programs outside the shell need.
std::string native_path(const Host& host, const std::string& path);

} // namespace cudoctor
