#pragma once

#include <string>
#include <string_view>

// The notations that a log gets wrapped in.
namespace cudoctor {

/// Whether the line's first backslash stands in a string of JSON or of Python.
bool looks_like_json(std::string_view line);
/// Line ends become "\r". Changes nothing, and returns false, if a backslash is no escape.
bool unescape_json(std::string& line);
/// Colours and cursor movements, also where their escape character was lost or spelt out.
void remove_terminal_codes(std::string& line);
void remove_html(std::string& line);

} // namespace cudoctor
