#include "render/wrap.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

std::string_view first_character(std::string_view text) {
    std::size_t size = text.empty() ? 0 : 1;
    while (size < text.size() && is_continuation(text[size])) {
        ++size;
    }
    return text.substr(0, size);
}

bool is_closing_mark(std::string_view character) {
    return !character.empty() && has_text("，。；：、）”！？,.;:)", character);
}

/// What stays together at the start of `text`, which has no leading space.
std::string_view first_piece(std::string_view text) {
    const std::string_view word = before(text, " ");
    std::size_t size = 0;
    bool is_path = false;
    while (size < word.size()) {
        const std::string_view character = first_character(word.substr(size));
        size += character.size();
        const std::string_view next = first_character(word.substr(size));
        const bool wide = display_width(character) > 1;
        is_path = (is_path && !(wide && is_closing_mark(character))) || has_text("/\\", character);
        if (!is_path && (wide || display_width(next) > 1) && !is_closing_mark(next) &&
            character != "（") {
            break;
        }
    }
    return word.substr(0, size);
}

} // namespace

std::string wrap(std::string_view line, std::size_t start, std::size_t indent, std::size_t width) {
    constexpr std::size_t narrowest = 20;
    if (width < indent + narrowest) {
        return std::string(line);
    }
    std::string out;
    for (std::size_t column = start; !trim(line, " ").empty();) {
        const std::size_t gap = line.find_first_not_of(' ');
        const std::string_view piece = first_piece(line.substr(gap));
        const std::size_t needed = display_width(piece);
        // Windows' console starts a new line by itself once the last column is filled.
        if (!out.empty() && column + gap + needed >= width) {
            out.append("\n").append(indent, ' ');
            column = indent;
        } else {
            out.append(gap, ' ');
            column += gap;
        }
        out += piece;
        column += needed;
        line.remove_prefix(gap + piece.size());
    }
    return out;
}

} // namespace cudoctor
