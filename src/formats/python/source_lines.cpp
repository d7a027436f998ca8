#include "formats/python/source_lines.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/text.hpp"

namespace cudoctor {
namespace {

constexpr std::uint8_t in_identifier = 1;
constexpr std::uint8_t ends_plain_code = 2; ///< These start a string, a comment or a line.

constexpr auto classes = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const auto c = static_cast<char>(i);
        table.at(i) = is_alphanumeric(c) || c == '_' || !is_ascii(c) ? in_identifier : 0;
    }
    for (const char c : std::string_view("\"'#\n")) {
        table.at(static_cast<std::uint8_t>(c)) = ends_plain_code;
    }
    return table;
}();

std::uint8_t class_of(char c) { return classes.at(static_cast<std::uint8_t>(c)); }

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\f'; }

} // namespace

bool is_identifier_character(char c) { return class_of(c) == in_identifier; }

bool has_word(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_identifier_character(text[at - 1])) &&
            (end == text.size() || !is_identifier_character(text[end]))) {
            return true;
        }
    }
    return false;
}

SourceLines::SourceLines(std::string_view text)
    : text_(text), next_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

std::size_t SourceLines::end_of_line(std::size_t from) const {
    return std::min(text_.find('\n', from), text_.size());
}

std::size_t SourceLines::end_of_string(std::size_t quote) const {
    const char sign = text_[quote];
    if (at(quote + 1) == sign && at(quote + 2) == sign) {
        for (auto i = text_.find(sign, quote + 3); i != std::string_view::npos;
             i = text_.find(sign, i + 1)) {
            const std::size_t backslashes = i - 1 - text_.find_last_not_of('\\', i - 1);
            if (backslashes % 2 == 0 && at(i + 1) == sign && at(i + 2) == sign) {
                return i + 3;
            }
        }
        return text_.size();
    }
    std::size_t i = quote + 1;
    for (; i < text_.size() && text_[i] != sign && text_[i] != '\n'; ++i) {
        if (text_[i] == '\\') {
            i += at(i + 1) == '\r' ? 2U : 1U;
        }
    }
    return at(i) == sign ? i + 1 : std::min(i, text_.size());
}

std::size_t SourceLines::end_of_token(std::size_t from) const {
    if (text_[from] == '"' || text_[from] == '\'') {
        return end_of_string(from);
    }
    std::size_t end = from;
    while (end < text_.size() && is_identifier_character(text_[end])) {
        ++end;
    }
    return std::max(end, from + 1);
}

void SourceLines::read_tokens(SourceLine& line) {
    // No statement that matters is longer, and a table of data may have millions of tokens.
    constexpr std::size_t token_limit = 16384;
    for (int depth = 0; next_ < text_.size() && (text_[next_] != '\n' || depth > 0);) {
        const char c = text_[next_];
        if (is_blank(c) || c == '\n') {
            ++next_;
        } else if (c == '#' || c == '\\') {
            next_ = end_of_line(next_) + (c == '#' ? 0 : 1);
        } else {
            depth += c == '(' || c == '[' || c == '{' ? 1 : 0;
            depth -= c == ')' || c == ']' || c == '}' ? 1 : 0;
            const std::size_t end = end_of_token(next_);
            if (line.tokens.size() < token_limit) {
                line.tokens.push_back(text_.substr(next_, end - next_));
            }
            next_ = end;
        }
    }
    ++next_;
}

bool SourceLines::read(SourceLine& line) {
    line.tokens.clear();
    while (line.tokens.empty() && next_ < text_.size()) {
        line.offset = next_;
        line.indent = 0;
        for (; is_blank(at(next_)); ++next_) {
            line.indent = text_[next_] == '\f' ? 0 : line.indent + 1;
        }
        read_tokens(line);
    }
    return !line.tokens.empty();
}

void SourceLines::skip_block(std::size_t indent) {
    const std::size_t size = text_.size();
    for (std::size_t i = next_; i < size; next_ = ++i) {
        while (i < size && (text_[i] == ' ' || text_[i] == '\t')) {
            ++i;
        }
        // Brackets are not counted, so a line that cannot start a statement stays in the block.
        if (i - next_ <= indent && (is_identifier_character(at(i)) || at(i) == '@')) {
            return;
        }
        while (i < size && text_[i] != '\n') {
            if (class_of(text_[i]) != ends_plain_code) {
                ++i;
            } else {
                i = text_[i] == '#' ? end_of_line(i) : end_of_string(i);
            }
        }
    }
}

} // namespace cudoctor
