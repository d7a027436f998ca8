#include "collect/logs/decoder.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "os/text_encoding.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t sample_size = 4096;
constexpr std::size_t longest_piece = std::size_t{1} << 16U;

bool names_utf16(const std::string& encoding) {
    return contains(Strings{"utf16", "utf16le", "utf16be"},
                    join(split_words(lower(encoding), "-_"), ""));
}

/// Zero bytes do not count, because a log that was truncated while in use has runs of them.
bool looks_binary(std::string_view sample) {
    constexpr std::string_view of_terminals("\0\a\b\t\n\v\f\r\x1A\x1B", 10);
    const auto controls = std::ranges::count_if(sample, [&](char c) {
        return c >= 0 && c < ' ' && of_terminals.find(c) == std::string_view::npos;
    });
    const auto others = std::ssize(sample) - std::ranges::count(sample, '\0');
    return (controls > 2 && controls * 40 > others) || sample.starts_with("%PDF-");
}

/// Returns a position near the end of an overlong line that splits no character or escape.
std::size_t find_cut(std::string_view line) {
    if (const std::size_t space = line.rfind(' ');
        space != std::string_view::npos && space > line.size() / 2) {
        return space;
    }
    std::size_t cut = line.size() - 1;
    for (int back = 0; back < 3 && is_continuation(line[cut]); ++back) {
        --cut;
    }
    return cut;
}

} // namespace

bool is_known_encoding(const std::string& name) {
    // A line ends at the byte of "\n", so no other encoding with wider units can be read.
    return names_utf16(name) || convert_to_utf8("a\n", name).value_or(DecodedText()).text == "a\n";
}

LogDecoder::LogDecoder(const std::string& encoding)
    : cleaner_(names_utf16(encoding) ? "" : encoding) {
    if (names_utf16(encoding)) {
        unmarked_ = lower(encoding).ends_with("be") ? Encoding::Utf16BigEndian : Encoding::Utf16;
    }
}

void LogDecoder::feed(std::string_view bytes, std::string& text) {
    if (encoding_ == Encoding::Bytes) {
        split(bytes, text);
        return;
    }
    undecoded_ += bytes;
    if (encoding_ == Encoding::Undecided) {
        // Rotating a log that is in use leaves a hole at its start.
        const std::size_t zeros = std::min(undecoded_.find_first_not_of('\0'), undecoded_.size());
        began_with_zeros_ = began_with_zeros_ || zeros > 0;
        undecoded_.erase(0, zeros / 2 * 2);
        if (undecoded_.size() < sample_size) {
            return;
        }
        decide_encoding();
    }
    convert(text);
}

void LogDecoder::finish(std::string& text) {
    if (encoding_ == Encoding::Undecided) {
        decide_encoding();
        convert(text);
    }
    if (!unfinished_line_.empty()) {
        split("\n", text);
    }
}

void LogDecoder::decide_encoding() {
    const std::string_view sample = std::string_view(undecoded_).substr(0, sample_size);
    encoding_ = unmarked_;
    if (sample.starts_with("\xFF\xFE") || sample.starts_with("\xFE\xFF")) {
        encoding_ = sample.front() == '\xFF' ? Encoding::Utf16 : Encoding::Utf16BigEndian;
        cleaner_ = LineCleaner("");
    }
    binary_ = (began_with_zeros_ && sample.size() < 2) ||
              looks_binary(encoding_ == Encoding::Bytes
                               ? std::string(sample)
                               : from_utf16_bytes(sample, encoding_ == Encoding::Utf16BigEndian));
}

void LogDecoder::convert(std::string& text) {
    if (encoding_ == Encoding::Bytes) {
        split(undecoded_, text);
        undecoded_.clear();
        return;
    }
    const bool big_endian = encoding_ == Encoding::Utf16BigEndian;
    std::size_t size = undecoded_.size() / 2 * 2;
    if (size > 0 &&
        (static_cast<unsigned char>(undecoded_[size - (big_endian ? 2 : 1)]) & 0xFCU) == 0xD8) {
        size -= 2; // The second half of this surrogate pair has not arrived yet.
    }
    split(from_utf16_bytes(std::string_view(undecoded_).substr(0, size), big_endian), text);
    undecoded_.erase(0, size);
}

void LogDecoder::split(std::string_view bytes, std::string& text) {
    for (std::size_t end = bytes.find('\n'); end != std::string_view::npos;
         end = bytes.find('\n')) {
        if (unfinished_line_.empty()) {
            cleaner_.add(bytes.substr(0, end), true, text);
        } else {
            cleaner_.add(unfinished_line_.append(bytes.substr(0, end)), true, text);
            unfinished_line_.clear();
        }
        bytes.remove_prefix(end + 1);
    }
    unfinished_line_ += bytes;
    if (unfinished_line_.size() > longest_piece) {
        const std::size_t cut = find_cut(unfinished_line_);
        cleaner_.add(std::string_view(unfinished_line_).substr(0, cut), false, text);
        unfinished_line_.erase(0, cut);
    }
}

} // namespace cudoctor
