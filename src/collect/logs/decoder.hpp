#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "collect/logs/line_cleaner.hpp"

namespace cudoctor {

/// Turns a stream of bytes into clean lines of UTF-8, and holds no more than a bounded part of it.
class LogDecoder {
public:
    /// The encoding may be empty. A byte-order mark outranks it.
    explicit LogDecoder(const std::string& encoding);

    /// Adds to `text` what the bytes complete.
    void feed(std::string_view bytes, std::string& text);
    void finish(std::string& text);
    /// Judged by the stream's start. Its text is decoded all the same.
    bool is_binary() const { return binary_; }
    bool has_lost_text() const { return cleaner_.has_lost_text(); }

private:
    enum class Encoding : std::uint8_t { Undecided, Bytes, Utf16, Utf16BigEndian };

    void decide_encoding();
    void convert(std::string& text);
    void split(std::string_view bytes, std::string& text);

    Encoding unmarked_ = Encoding::Bytes; ///< A stream without a byte-order mark is read so.
    Encoding encoding_ = Encoding::Undecided;
    bool binary_ = false;
    bool began_with_zeros_ = false;
    std::string undecoded_;
    std::string unfinished_line_;
    LineCleaner cleaner_;
};

/// True if `LogDecoder` can read a log in the encoding of that name.
bool is_known_encoding(const std::string& name);

} // namespace cudoctor
