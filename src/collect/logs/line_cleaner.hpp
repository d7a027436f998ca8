#pragma once

#include <string>
#include <string_view>

namespace cudoctor {

/// Undoes what saving and pasting do to a line: encodings, escapes, colours, markup and prefixes.
/// In its output "\n" ends a line of the file, and "\r" one inside it, as in a JSON string.
class LineCleaner {
public:
    /// A line may come in several pieces, of which the last `ends` it.
    void add(std::string_view piece, bool ends, std::string& text);

private:
    std::string repair(std::string line, unsigned traits) const;

    bool at_line_start_ = true;
    bool in_json_ = false;
};

} // namespace cudoctor
