#include "base/encoding.hpp"

#include <array>

namespace cudoctor {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

constexpr char32_t invalid = 0xFFFFFFFF;
constexpr char32_t replacement = 0xFFFD;

/// Removes one code point from the front of `text`, or one byte if it is not UTF-8 there.
char32_t take_code_point(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80) {
        return lead;
    }
    const std::size_t trailing = 1 + std::size_t{lead >= 0xE0} + std::size_t{lead >= 0xF0};
    if (lead < 0xC2 || lead > 0xF4 || text.size() < trailing) {
        return invalid;
    }
    char32_t point = lead & (0x3FU >> trailing);
    for (const char c : text.substr(0, trailing)) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0U) != 0x80) {
            return invalid;
        }
        point = point << 6U | (byte & 0x3FU);
    }
    constexpr std::array<char32_t, 4> smallest{0, 0x80, 0x800, 0x10000};
    if (point < smallest.at(trailing) || point > 0x10FFFF) {
        return invalid;
    }
    text.remove_prefix(trailing);
    return point;
}

void put_code_point(std::string& out, char32_t point) {
    if (point < 0x80) {
        out += static_cast<char>(point);
        return;
    }
    unsigned trailing = 1 + unsigned{point >= 0x800} + unsigned{point >= 0x10000};
    out += static_cast<char>((0xFF80U >> trailing) | (point >> (6 * trailing)));
    while (trailing-- > 0) {
        out += static_cast<char>(0x80U | ((point >> (6 * trailing)) & 0x3FU));
    }
}

bool is_surrogate(char32_t point) { return point >= 0xD800 && point <= 0xDFFF; }

bool is_wide(char32_t point) {
    return (point >= 0x2E80 && point <= 0xD7A3) || (point >= 0xF900 && point <= 0xFAFF) ||
           (point >= 0xFF01 && point <= 0xFF60) || (point >= 0x1F300 && point <= 0x3FFFD);
}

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
        put_code_point(out, point);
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
        if (static_cast<unsigned char>(text.front()) < 0x80) {
            text.remove_prefix(1);
            continue;
        }
        const char32_t point = take_code_point(text);
        if (point == invalid || is_surrogate(point)) {
            return false;
        }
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
        width += is_wide(take_code_point(text)) ? 2U : 1U;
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
