#include "base/command_line.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view blanks = " \t";

bool is_at_end_of_word(std::string_view rest) {
    return rest.empty() || contains(blanks, rest.front());
}

/// Removes one argument from the front of `rest`.
std::string take_argument(std::string_view& rest, bool expects_folders) {
    std::string word;
    bool quoted = false;
    while (!rest.empty() && (quoted || !is_at_end_of_word(rest))) {
        const std::size_t backslashes = std::min(rest.find_first_not_of('\\'), rest.size());
        if (!rest.substr(backslashes).starts_with('"')) {
            const std::size_t length = std::max<std::size_t>(backslashes, 1);
            word += rest.substr(0, length);
            rest.remove_prefix(length);
            continue;
        }
        rest.remove_prefix(backslashes + 1);
        word.append(backslashes / 2, '\\');
        if (backslashes % 2 == 1) {
            // A launcher that misread the line forwards the quote escaped, as "D:\my env\"".
            const bool ends =
                is_at_end_of_word(rest.substr(quoted && rest.starts_with('"') ? 1 : 0));
            // A path contains no quote, so a word that already has one is a message.
            if (expects_folders && ends && !has_text(word, "\"")) {
                rest.remove_prefix(rest.starts_with('"') ? 1 : 0);
                return word + '\\';
            }
            word += '"';
        } else if (quoted && rest.starts_with('"')) {
            word += '"';
            rest.remove_prefix(1);
        } else {
            quoted = !quoted;
        }
    }
    return word;
}

} // namespace

Strings split_command_line(std::string_view line) {
    // A backslash escapes nothing in the program's name.
    for (bool quoted = false; !line.empty() && (quoted || !is_at_end_of_word(line));
         line.remove_prefix(1)) {
        quoted = quoted != (line.front() == '"');
    }
    Strings arguments;
    for (std::size_t start = line.find_first_not_of(blanks); start != std::string_view::npos;
         start = line.find_first_not_of(blanks)) {
        line.remove_prefix(start);
        arguments.push_back(take_argument(line, !contains(arguments, "--")));
    }
    return arguments;
}

} // namespace cudoctor
