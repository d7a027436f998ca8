#include "render/text/wrap.hpp"

#include <algorithm>
#include <array>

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

bool is_slash(std::string_view character) { return character == "/" || character == "\\"; }

/// True if a path continues in `rest`, as it does after the first word of "Program Files".
bool continues_path(std::string_view rest) {
    constexpr std::size_t longest_folder = 60;
    constexpr int most_spaces = 3;
    const std::size_t slash = rest.substr(0, longest_folder).find_first_of("/\\");
    const std::string_view folder = rest.substr(0, slash);
    constexpr std::array marks{",", ";", ":", ". ", "  ", "，", "。", "；", "：", "、", "（"};
    return slash != std::string_view::npos && !folder.ends_with(' ') &&
           std::ranges::count(folder, ' ') <= most_spaces &&
           std::ranges::none_of(marks, [&](const char* mark) { return has_text(folder, mark); });
}

/// Returns the unbreakable start of `text`, which must have no leading space.
std::string_view first_piece(std::string_view text) {
    std::size_t size = 0;
    bool is_path = false;
    while (size < text.size()) {
        const std::string_view character = first_character(text.substr(size));
        size += character.size();
        const std::string_view next = first_character(text.substr(size));
        const bool wide = display_width(character) > 1;
        const bool closes =
            wide && is_closing_mark(character) && !(character == "）" && is_slash(next));
        is_path = (is_path && !closes) || is_slash(character);
        if (is_path && next == "（" && !continues_path(text.substr(size + next.size()))) {
            break;
        }
        const bool ends = next == " " ? !is_path || is_closing_mark(character) ||
                                            !continues_path(text.substr(size))
                                      : !is_path && (wide || display_width(next) > 1) &&
                                            !is_closing_mark(next) && character != "（";
        if (ends) {
            break;
        }
    }
    return text.substr(0, size);
}

/// Returns the cudoctor command that follows a colon, up to the end of its sentence, or "".
std::string_view command_after(std::string_view written, std::string_view text) {
    const bool introduced = written.ends_with(':') || written.ends_with("：");
    return introduced && text.starts_with("cudoctor ") ? before(before(text, ". "), "。") : "";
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
        const std::string_view command = command_after(out, line.substr(gap));
        const std::string_view piece = command.empty() ? first_piece(line.substr(gap)) : command;
        const std::size_t needed = display_width(piece);
        // Windows' console starts a new line by itself once the last column is filled.
        if (!out.empty() && !piece.starts_with("。") && piece != "." &&
            column + gap + needed >= width) {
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
