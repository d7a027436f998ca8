#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

enum class Stream : std::uint8_t { Output, Error };

/// Writes UTF-8 text without the credentials in it. All of our own output passes through here.
void write_text(Stream stream, std::string_view text);
/// Writes UTF-8 text in the encoding that the reader of the stream expects, and hides nothing. It
/// is for a script that a shell will run.
void write_exact_text(Stream stream, std::string_view text);
void write_bytes(Stream stream, std::string_view bytes);

/// Hands a child's output on to standard error without the credentials in it. It holds each line
/// back until its end, since a credential may be split between two reads.
class OutputRelay {
public:
    void feed(std::string_view bytes);
    /// Writes a last line that has no end.
    void finish();

private:
    std::string pending_;
};

/// Whether standard output is a terminal that takes colour codes. Switches them on if need be.
bool enable_colour();
/// The columns of the terminal that standard output goes to; 0 if it goes to none.
std::size_t terminal_width();
/// Whether a person watches standard error.
bool error_is_terminal();
/// Whether a person could answer a question.
bool input_is_terminal();
/// Whether Explorer has opened a console for this program alone, as on a double click.
bool window_closes_with_us();
/// Has a write to a pipe that nobody reads fail, and not end the process in the middle of a change.
void outlive_closed_pipes();
/// The next line typed, as UTF-8; empty at the end of the input.
std::string read_answer();
/// The user's language as a tag such as "zh_CN"; empty if the system does not say.
std::string system_locale();
/// The program's arguments as UTF-8, without its own name.
Strings program_arguments(int argc, char** argv);

} // namespace cudoctor
