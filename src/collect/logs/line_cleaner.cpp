#include "collect/logs/line_cleaner.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "collect/logs/escapes.hpp"
#include "os/text_encoding.hpp"

namespace cudoctor {
namespace {

// These flags mark the content of a line that may need cleaning. Most lines have none.
constexpr unsigned non_ascii = 1;
constexpr unsigned control = 2;
constexpr unsigned backslash = 4;
constexpr unsigned markup = 8;
constexpr unsigned bracket = 16;

constexpr auto traits_of_byte = [] {
    std::array<std::uint8_t, 256> traits{};
    std::fill_n(traits.begin(), ' ', control);
    std::fill(traits.begin() + 0x80, traits.end(), non_ascii);
    traits['\t'] = traits['\r'] = 0;
    traits['\\'] = backslash;
    traits['&'] = traits['<'] = markup;
    traits['['] = bracket;
    return traits;
}();

unsigned traits_of(std::string_view line) {
    unsigned traits = 0;
    for (const char c : line) {
        traits |= traits_of_byte[static_cast<unsigned char>(c)];
    }
    return traits;
}

/// Returns the length of a leading timestamp, such as "[2025-01-14 09:26:47,513] ", or 0.
std::size_t timestamp_length(std::string_view line) {
    constexpr std::size_t longest_date = 28;
    const std::size_t colon = line.substr(0, longest_date).find(':');
    if (colon == std::string_view::npos || colon == 0 || line.size() < colon + 6 ||
        !is_digit(line[colon - 1]) || line[colon + 3] != ':' || !is_digit(line[colon + 5]) ||
        std::ranges::count_if(line.substr(0, colon), is_letter) > 6 || line.front() == '|') {
        return 0;
    }
    // Letters may be a weekday and a month, but a wrapped line's own words must stay.
    if (is_letter(line.front()) && (line.front() > 'Z' || line[3] != ' ')) {
        return 0;
    }
    std::size_t end = std::min(line.find_first_not_of("0123456789.,:+-Z", colon), line.size());
    for (const char closing : {']', ':', ' '}) {
        end += std::size_t{end < line.size() && line[end] == closing};
    }
    return end;
}

std::string_view without_prefixes(std::string_view line) {
    while (true) {
        std::size_t length = timestamp_length(line);
        if (line.starts_with('>')) {
            length = line.starts_with("> ") ? 2 : 1;
        }
        if (length == 0) {
            return line;
        }
        line.remove_prefix(length);
    }
}

/// Detects UTF-16. Removing its zeros leaves the ASCII readable, but not the other characters.
bool has_spaced_zeros(std::string_view line) {
    const std::size_t zero = line.find('\0', line.find_first_not_of('\0'));
    return zero != std::string_view::npos && zero + 2 < line.size() && line[zero + 1] != '\0' &&
           line[zero + 2] == '\0';
}

} // namespace

/// Each program in a log chooses its own encoding, so each line is decoded alone.
std::string LineCleaner::decode(const std::string& line) {
    // Detection is slow, so after this many lines the most frequent encoding so far is assumed.
    constexpr int detection_limit = 256;
    const bool repeats = encoding_.empty() && detections_ >= detection_limit;
    const auto usual =
        std::ranges::max_element(detected_, {}, [](const auto& one) { return one.second; });
    DecodedText decoded = to_text(line, repeats ? usual->first : encoding_);
    if (!repeats) {
        ++detections_;
        ++detected_[decoded.encoding.empty() ? "UTF-8" : decoded.encoding];
    }
    lost_text_ = lost_text_ || !decoded.complete;
    return std::move(decoded.text);
}

std::string LineCleaner::repair(std::string line, unsigned traits) {
    if ((traits & control) != 0) { // Zeros are left where UTF-16 was appended to other text.
        lost_text_ = lost_text_ || has_spaced_zeros(line);
        std::erase_if(line, [](char c) { return c >= 0 && c < '\t'; });
    }
    if ((traits & non_ascii) != 0 && !(encoding_.empty() && is_valid_utf8(line))) {
        line = decode(line);
    }
    if (in_json_ && (traits & backslash) != 0 && unescape_json(line)) {
        traits = traits_of(line);
    }
    if ((traits & (control | bracket)) != 0) {
        remove_terminal_codes(line);
    }
    if ((traits & markup) != 0) {
        remove_html(line);
    }
    return line;
}

void LineCleaner::add(std::string_view piece, bool ends, std::string& text) {
    if (at_line_start_ && piece.starts_with("\xEF\xBB\xBF")) {
        piece.remove_prefix(3);
    }
    const unsigned traits = traits_of(piece);
    if (at_line_start_) {
        in_json_ = (!ends || (traits & backslash) != 0) && looks_like_json(piece);
    }
    std::string repaired;
    if (traits != 0) {
        repaired = repair(std::string(piece), traits);
        piece = repaired;
    }
    while (ends && piece.ends_with('\r')) {
        piece.remove_suffix(1);
    }
    for (bool starts = at_line_start_; !piece.empty(); starts = true) {
        const std::string_view part =
            piece.substr(0, std::min(piece.find('\r'), piece.size() - 1) + 1);
        text += starts ? without_prefixes(part) : part;
        piece.remove_prefix(part.size());
    }
    if (ends) {
        text += '\n';
    }
    at_line_start_ = ends;
}

} // namespace cudoctor
