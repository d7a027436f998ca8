#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cudoctor {

using Strings = std::vector<std::string>;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
/// True if the byte is the second or a later byte of a UTF-8 character.
constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n");
/// Changes ASCII letters only, so UTF-8 stays intact.
std::string lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
bool has_text(std::string_view text, std::string_view part);
/// Keeps empty fields.
Strings split(std::string_view text, char separator);
/// Splits at any of `separators` and drops empty fields.
Strings split_words(std::string_view text, std::string_view separators = " \t");
/// Returns the non-empty lines. Any style of line ending is accepted.
Strings split_lines(std::string_view text);
/// Splits at the first `separator` and trims both parts. Without one, the second part is empty.
std::pair<std::string, std::string> split_pair(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Returns the text after the first `marker`, or an empty text if there is no marker.
std::string_view after(std::string_view text, std::string_view marker);
/// Returns the text before the first `marker`, or all of the text if there is no marker.
std::string_view before(std::string_view text, std::string_view marker);
/// Returns nullopt unless the whole text is a number.
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);
std::size_t edit_distance(std::string_view a, std::string_view b);

} // namespace cudoctor
