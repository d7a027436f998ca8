#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "collect/logs/line_cleaner.hpp"

namespace cudoctor {

/// Turns a stream of bytes into clean lines of UTF-8, in bounded memory.
class LogDecoder {
public:
    /// The encoding may be empty. A byte-order mark overrides it.
    explicit LogDecoder(const std::string& encoding);

    /// Appends the lines that these bytes complete to `text`.
    void feed(std::string_view bytes, std::string& text);
    void finish(std::string& text);
    /// True if the start of the stream looks binary. The stream is decoded anyway.
    bool is_binary() const { return binary_; }
    bool has_lost_text() const { return cleaner_.has_lost_text(); }

private:
    enum class Encoding : std::uint8_t { Undecided, Bytes, Utf16, Utf16BigEndian };

    void decide_encoding();
    void convert(std::string& text);
    void split(std::string_view bytes, std::string& text);

    Encoding unmarked_ = Encoding::Bytes; ///< This applies to a stream without a byte-order mark.
    Encoding encoding_ = Encoding::Undecided;
    bool binary_ = false;
    bool began_with_zeros_ = false;
    std::string undecoded_;
    std::string unfinished_line_;
    LineCleaner cleaner_;
};

bool is_known_encoding(const std::string& name);

} // namespace cudoctor
