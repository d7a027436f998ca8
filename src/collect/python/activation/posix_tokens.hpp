#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cudoctor {

struct ShellToken {
    std::string text; ///< This is a word with its quotes, or an operator. A newline becomes ";".
    bool is_operator = false;
    std::int64_t line = 0;
};
using ShellTokens = std::vector<ShellToken>;

/// Splits a script for sh, bash or zsh into words and operators. Drops comments and redirections.
ShellTokens split_posix_script(std::string_view text, std::int64_t first_line = 1);

/// Returns the length of the quotation, substitution or escape that starts `text`, or else 1.
std::size_t construct_length(std::string_view text);

} // namespace cudoctor
