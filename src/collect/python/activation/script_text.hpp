#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.hpp"

// The readers of all the shells consume a script's text from its front with these functions.
namespace cudoctor {

/// Returns the length of the variable name that starts `text`.
inline std::size_t name_length(std::string_view text) {
    return static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return !is_alphanumeric(c) && c != '_'; }) -
        text.begin());
}

/// Removes and returns the first `size` characters, or all of them if there are fewer.
inline std::string_view take_front(std::string_view& rest, std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
}

inline char take_character(std::string_view& rest) { return take_front(rest, 1).front(); }

inline void skip_any_of(std::string_view& rest, std::string_view characters) {
    take_front(rest, rest.find_first_not_of(characters));
}

/// Skips to the end of a parenthesis whose "(" is already removed.
inline void skip_parenthesis(std::string_view& rest) {
    for (int depth = 1; depth > 0 && !rest.empty();) {
        const char next = take_character(rest);
        depth += (next == '(' ? 1 : 0) - (next == ')' ? 1 : 0);
    }
}

} // namespace cudoctor
