#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "collect/python/activation/script_state.hpp"

namespace cudoctor {

/// Expands the words of a POSIX shell: quotes, variables, command substitutions, "~" and "*".
class WordExpander {
public:
    /// `output_of` returns what the commands of a substitution would print.
    WordExpander(ScriptState& state, const Strings& arguments,
                 std::function<std::string(std::string_view)> output_of)
        : state_(&state), arguments_(&arguments), output_of_(std::move(output_of)) {}

    /// Expands the word into one string, as in an assignment.
    std::string text(std::string_view word) { return expand(word, false); }
    /// Expands the word into the arguments that a command receives.
    Strings fields(std::string_view word);

private:
    std::string expand(std::string_view word, bool quoted);
    std::string take_piece(std::string_view& word, bool quoted);
    std::string expand_braces(std::string_view rest, bool quoted);
    std::optional<std::string> parameter(std::string_view name) const;
    Strings find_files(const std::string& pattern);

    ScriptState* state_;
    const Strings* arguments_; ///< These are $1, $2 and so on.
    std::function<std::string(std::string_view)> output_of_;
    int depth_ = 0;
};

Truth matches_pattern(const std::string& text, const std::string& pattern);

} // namespace cudoctor
