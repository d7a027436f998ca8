#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "collect/python/activation/script_state.hpp"

namespace cudoctor {

/// Expands the words of a POSIX shell: quotes, variables, command substitutions, "~" and "*".
class WordExpander {
public:
    /// `output_of` gives what the commands of a substitution would print.
    WordExpander(ScriptState& state, const Strings& arguments,
                 std::function<std::string(std::string_view)> output_of)
        : state_(&state), arguments_(&arguments), output_of_(std::move(output_of)) {}

    /// The word as one text, as in an assignment.
    std::string text(std::string_view word) { return expand(word, false); }
    /// The word as the arguments that a command gets.
    Strings fields(std::string_view word);

private:
    std::string expand(std::string_view word, bool quoted);
    std::string take_piece(std::string_view& word, bool quoted);
    std::string expand_braces(std::string_view inner, bool quoted);
    std::optional<std::string> parameter(std::string_view name) const;
    Strings find_files(const std::string& pattern);

    ScriptState* state_;
    const Strings* arguments_; ///< $1 and the following.
    std::function<std::string(std::string_view)> output_of_;
    int depth_ = 0;
};

/// Whether the text fits a shell's pattern, such as "CYGWIN*".
Truth matches_pattern(const std::string& text, const std::string& pattern);

/// The length of the variable's name that starts `text`.
std::size_t name_length(std::string_view text);

} // namespace cudoctor
