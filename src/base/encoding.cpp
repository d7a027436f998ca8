#include "base/encoding.hpp"

#include <utf8proc.h>

#include <array>

#include "base/text.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

constexpr char32_t invalid = 0xFFFFFFFF;
constexpr char32_t replacement = 0xFFFD;

/// Removes one code point from the front of `text`, or one byte if it is not UTF-8 there.
char32_t take_code_point(std::string_view& text) {
    utf8proc_int32_t point = -1;
    auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 std::ssize(text), &point);
    // utf8proc refuses a lone surrogate, which a file name on Windows may hold.
    if (size < 0 && text.size() > 2 && text[0] == '\xED' && is_continuation(text[1]) &&
        is_continuation(text[2])) {
        point = 0xD000 + (text[1] & 0x3F) * 0x40 + (text[2] & 0x3F);
        size = 3;
    }
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
    return size > 0 ? static_cast<char32_t>(point) : invalid;
}

void put_code_point(std::string& out, char32_t point) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(point), bytes.data());
    out.append(bytes.begin(), bytes.begin() + size);
}

bool is_surrogate(char32_t point) { return point >= 0xD800 && point <= 0xDFFF; }

} // namespace

std::u16string to_utf16(std::string_view utf8) {
    std::u16string out;
    while (!utf8.empty()) {
        const char32_t point = take_code_point(utf8);
        if (point == invalid) {
            out += static_cast<char16_t>(replacement);
        } else if (point < 0x10000) {
            out += static_cast<char16_t>(point);
        } else {
            out += static_cast<char16_t>(0xD800 + ((point - 0x10000) >> 10U));
            out += static_cast<char16_t>(0xDC00 + (point & 0x3FFU));
        }
    }
    return out;
}

std::string to_utf8(std::u16string_view utf16) {
    std::string out;
    for (std::size_t i = 0; i < utf16.size(); ++i) {
        char32_t point = utf16[i];
        if ((point & 0xFC00U) == 0xD800 && i + 1 < utf16.size() &&
            (utf16[i + 1] & 0xFC00U) == 0xDC00) {
            point = 0x10000 + ((point & 0x3FFU) << 10U) + (utf16[++i] & 0x3FFU);
        }
        if (point < 0x80) { // Most of a log is ASCII.
            out += static_cast<char>(point);
        } else {
            put_code_point(out, point);
        }
    }
    return out;
}

std::string from_utf16_bytes(std::string_view bytes, bool big_endian) {
    std::u16string units;
    for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
        const unsigned high = static_cast<unsigned char>(bytes[big_endian ? 0 : 1]);
        const unsigned low = static_cast<unsigned char>(bytes[big_endian ? 1 : 0]);
        units += static_cast<char16_t>(high << 8U | low);
    }
    return to_utf8(units);
}

bool is_valid_utf8(std::string_view text) {
    while (!text.empty()) {
        utf8proc_int32_t point = 0;
        const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
        const auto size = is_ascii(text[0]) ? 1 : utf8proc_iterate(bytes, std::ssize(text), &point);
        if (size < 0) {
            return false;
        }
        text.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
}

std::string decode_marked_text(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return from_utf16_bytes(bytes.substr(2), bytes.front() == '\xFE');
    }
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const char32_t point = take_code_point(text);
        const bool reorders =
            (point >= 0x202A && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
        const bool control = point < 0x20 || (point >= 0x7F && point < 0xA0) || reorders;
        put_code_point(out,
                       control || point == invalid || is_surrogate(point) ? replacement : point);
    }
    return out;
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const char32_t point = take_code_point(text);
        width += static_cast<std::size_t>(utf8proc_charwidth(
            static_cast<utf8proc_int32_t>(point == invalid ? replacement : point)));
    }
    return width;
}

std::string to_hex(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        text += hex_digits[static_cast<unsigned char>(byte) / hex_digits.size()];
        text += hex_digits[static_cast<unsigned char>(byte) % hex_digits.size()];
    }
    return text;
}

bool is_hex(std::string_view text, std::size_t bytes) {
    return text.size() == 2 * bytes && text.find_first_not_of(hex_digits) == std::string_view::npos;
}

} // namespace cudoctor
