#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cudoctor {

/// Undoes what saving and pasting do to a line: encodings, escapes, colours, markup and prefixes.
/// In the output, "\n" ends a line of the file. "\r" is a break inside a line, as in a JSON string.
class LineCleaner {
public:
    /// If `encoding` is empty, the encoding of each line is detected.
    explicit LineCleaner(std::string encoding) : encoding_(std::move(encoding)) {}

    /// A line may come in several pieces. `ends` is true for the last piece.
    void add(std::string_view piece, bool ends, std::string& text);
    bool has_lost_text() const { return lost_text_; }

private:
    std::string decode(const std::string& line);
    std::string repair(std::string line, unsigned traits);

    std::string encoding_;
    std::map<std::string, int> detected_; ///< This counts the lines of each encoding.
    int detections_ = 0;
    bool lost_text_ = false;
    bool at_line_start_ = true;
    bool in_json_ = false;
};

} // namespace cudoctor
