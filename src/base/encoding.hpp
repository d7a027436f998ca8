#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// All text inside the program is UTF-8. A lone surrogate, which a Windows file name may hold,
// survives the round trip through it.
namespace cudoctor {

std::u16string to_utf16(std::string_view utf8);
std::string to_utf8(std::u16string_view utf16);
std::string from_utf16_bytes(std::string_view bytes, bool big_endian = false);
bool is_valid_utf8(std::string_view text);
/// Two lower-case digits for each byte.
std::string to_hex(std::string_view bytes);
/// Whether `to_hex` gives it for so many bytes.
bool is_hex(std::string_view text, std::size_t bytes);
inline constexpr std::size_t sha256_bytes = 32;

/// A text file's content without its byte-order mark, converted if the mark says UTF-16.
std::string decode_marked_text(std::string_view bytes);
/// Replaces control codes and invalid bytes, so that a file name cannot drive the terminal.
std::string printable(std::string_view text);
/// Terminal columns: Chinese characters take two.
std::size_t display_width(std::string_view text);

} // namespace cudoctor
