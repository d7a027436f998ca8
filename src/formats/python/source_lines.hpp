#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace cudoctor {

/// A logical line of Python source. A string is one token, and so is each other sign.
struct SourceLine {
    std::size_t offset = 0;
    std::size_t indent = 0;
    std::vector<std::string_view> tokens;
};

/// Splits Python source into logical lines. It accepts any bytes, and never fails.
class SourceLines {
public:
    explicit SourceLines(std::string_view text);

    /// Returns false at the end of the text.
    bool read(SourceLine& line);
    /// Skips the lines that are indented further than `indent`. This is much faster than reading.
    void skip_block(std::size_t indent);

private:
    char at(std::size_t index) const { return index < text_.size() ? text_[index] : '\0'; }
    std::size_t end_of_line(std::size_t from) const;
    std::size_t end_of_string(std::size_t quote) const;
    std::size_t end_of_token(std::size_t from) const;
    void read_tokens(SourceLine& line);

    std::string_view text_;
    std::size_t next_ = 0;
};

bool is_identifier_character(char c);
/// True if `word` occurs in the text, and not only as a part of a longer identifier.
bool has_word(std::string_view text, std::string_view word);

} // namespace cudoctor
