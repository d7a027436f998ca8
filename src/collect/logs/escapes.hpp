#pragma once

#include <string>
#include <string_view>

// These functions remove the escapes and markup that other tools add to a log.
namespace cudoctor {

/// True if the line's first backslash is inside a JSON or Python string.
bool looks_like_json(std::string_view line);
/// Turns escaped line ends into "\r". On an invalid escape, returns false and changes nothing.
bool unescape_json(std::string& line);
/// Removes colour and cursor codes, and also colours whose escape character was lost or spelt out.
void remove_terminal_codes(std::string& line);
void remove_html(std::string& line);

} // namespace cudoctor
