#pragma once

#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

/// Splits a Windows command line into its arguments, without the program's name.
///
/// The C runtime's rules apply, with one exception. Tab completion ends a folder with a backslash,
/// and the runtime would read "D:\my env\" as an escaped quote and swallow the arguments after it.
/// Here that quote ends the argument. Words after "--" are another program's, and get no exception.
Strings split_command_line(std::string_view line);

} // namespace cudoctor
