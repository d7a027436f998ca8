#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// All text inside the program is UTF-8. A lone surrogate, which a Windows file name may contain,
// survives the conversion to UTF-8 and back.
namespace cudoctor {

std::u16string to_utf16(std::string_view utf8);
std::string to_utf8(std::u16string_view utf16);
std::string from_utf16_bytes(std::string_view bytes, bool big_endian = false);
bool is_valid_utf8(std::string_view text);
/// Returns two lower-case digits for each byte.
std::string to_hex(std::string_view bytes);
/// True if `text` is exactly `bytes` bytes in lower-case hexadecimal.
bool is_hex(std::string_view text, std::size_t bytes);
inline constexpr std::size_t sha256_bytes = 32;

/// Removes the byte-order mark, and converts the text to UTF-8 if the mark says UTF-16.
std::string decode_marked_text(std::string_view bytes);
/// Replaces control codes and invalid bytes, so that a file name cannot control the terminal.
std::string printable(std::string_view text);
/// Returns the width in terminal columns. A Chinese character takes two.
std::size_t display_width(std::string_view text);

} // namespace cudoctor
