#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

enum class Stream : std::uint8_t { Output, Error };

/// Writes UTF-8 text with credentials redacted. All of cudoctor's own output passes through here.
void write_text(Stream stream, std::string_view text);
/// Writes UTF-8 text unredacted, in the encoding that the reader expects. Use it for shell scripts.
void write_exact_text(Stream stream, std::string_view text);
void write_bytes(Stream stream, std::string_view bytes);

/// Relays a child's output to standard error with credentials redacted. It buffers each line until
/// its end, since a credential may be split between two reads.
class OutputRelay {
public:
    void feed(std::string_view bytes);
    /// Writes the last line if it has no line break.
    void finish();

private:
    std::string pending_;
};

/// Enables colour codes if needed. Returns true if standard output is a terminal that shows them.
bool enable_colour();
/// Returns the width in columns, or 0 if standard output is not a terminal.
std::size_t terminal_width();
bool error_is_terminal();
bool input_is_terminal();
/// True if Explorer opened a console for this program alone, as on a double click.
bool window_closes_with_us();
/// Makes a write to a closed pipe fail instead of killing the process in the middle of a change.
void outlive_closed_pipes();
/// Returns the next typed line as UTF-8, or an empty string at the end of the input.
std::string read_answer();
/// Returns the user's language as a tag such as "zh_CN", or an empty string if it is unknown.
std::string system_locale();
/// Returns the arguments as UTF-8, without the program's name.
Strings program_arguments(int argc, char** argv);

} // namespace cudoctor
