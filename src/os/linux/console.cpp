#include "os/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "os/linux/descriptor.hpp"

namespace cudoctor {

void write_bytes(Stream stream, std::string_view bytes) {
    write_all(stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO, bytes);
}

void write_exact_text(Stream stream, std::string_view text) { write_bytes(stream, text); }

bool enable_colour() {
    const char* const terminal = std::getenv("TERM");
    return isatty(STDOUT_FILENO) != 0 && terminal != nullptr &&
           std::string_view(terminal) != "dumb";
}

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

bool input_is_terminal() { return isatty(STDIN_FILENO) != 0; }

bool window_closes_with_us() { return false; }

void outlive_closed_pipes() {
    // An empty handler is used because child processes would inherit SIG_IGN.
    static_cast<void>(std::signal(SIGPIPE, [](int /*signal*/) {}));
}

std::string read_answer() {
    std::string line;
    for (char c = 0; read(STDIN_FILENO, &c, 1) == 1 && c != '\n';) {
        line += c;
    }
    return line;
}

std::string system_locale() {
    for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
        const char* const value = std::getenv(name);
        if (value != nullptr && *value != '\0') {
            return value;
        }
    }
    return {};
}

Strings program_arguments(int argc, char** argv) {
    return argc > 0 ? Strings(argv + 1, argv + argc) : Strings();
}

} // namespace cudoctor
