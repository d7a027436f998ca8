#include "collect/logs/mojibake.hpp"

#include <algorithm>
#include <bitset>
#include <optional>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "os/gbk.hpp"

namespace cudoctor {
namespace {

/// Whether most bytes outside ASCII belong to characters of three or four bytes. GBK makes
/// shorter ones by chance, and these seldom.
bool is_mostly_utf8(std::string_view bytes) {
    std::size_t inside = 0;
    std::size_t outside = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (static_cast<unsigned char>(bytes[i]) >= 0xE0 && i + 2 < bytes.size() &&
            is_continuation(bytes[i + 1]) && is_continuation(bytes[i + 2])) {
            inside += 3;
            i += 2;
        } else {
            outside += std::size_t{!is_ascii(bytes[i])};
        }
    }
    return inside > 2 * outside;
}

/// The bytes that Windows-1252 shows as this text, if it can and they do not read as words.
std::optional<std::string> western_bytes(std::u16string_view text) {
    constexpr std::u16string_view from_0x80 =
        u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
    std::string bytes;
    int run = 0;
    int longest_run = 0;
    for (const char16_t unit : text) {
        if (unit <= 0xFF) {
            bytes += static_cast<char>(unit);
        } else if (const std::size_t index = from_0x80.find(unit); index < from_0x80.size()) {
            bytes += static_cast<char>(0x80 + index);
        } else if (unit == u'\uFFFD') { // One of the five bytes that the code page lacks.
            bytes += '\x8D';
        } else {
            return std::nullopt;
        }
        run = unit < 0x80 || unit == u'\u00A0' || unit == u'\uFFFD' ? 0 : run + 1;
        longest_run = std::max(longest_run, run);
    }
    return longest_run >= 3 ? std::optional(bytes) : std::nullopt;
}

/// UTF-8 for Chinese starts with E4 to E9, and what GBK has there are characters that few use.
bool has_signs_of_gbk(std::string_view text) {
    const auto code_of = [](std::string_view bytes) {
        return (static_cast<unsigned>(bytes[0]) & 0xFU) << 12U |
               (static_cast<unsigned>(bytes[1]) & 0x3FU) << 6U |
               (static_cast<unsigned>(bytes[2]) & 0x3FU);
    };
    static const auto signs = [] {
        std::bitset<0x10000> set;
        for (const char16_t sign : std::u16string_view(u"锛銆鐨鏄涓鍒鎵鏃妯锟鎸鏂鐢閿绋娉鈹鈻鈥")) {
            set.set(sign);
        }
        return set;
    }();
    for (std::size_t i = 0; i + 2 < text.size(); ++i) {
        if (static_cast<unsigned char>(text[i]) >= 0xE0) {
            if (signs[code_of(text.substr(i))]) {
                return true;
            }
            i += 2;
        }
    }
    return false;
}

} // namespace

std::string as_utf8(std::string line) {
    return is_mostly_utf8(line) || is_valid_utf8(line) ? std::move(line) : from_gbk(line);
}

void repair_mojibake(std::string& line) {
    // Chinese that was read as Windows-1252 always has a letter that starts with this byte.
    if (auto bytes = has_text(line, "\xC3") ? western_bytes(to_utf16(line)) : std::nullopt) {
        line = as_utf8(std::move(*bytes));
    } else if (has_signs_of_gbk(line)) {
        if (std::string original = to_gbk(line);
            is_mostly_utf8(original) || has_text(original, "\uFFFD")) {
            line = std::move(original);
        }
    }
}

} // namespace cudoctor
