#include "os/console.hpp"

#include "base/command_line.hpp"
#include "os/windows/system.hpp"
#include "os/windows/win32.hpp"

#include <algorithm>

namespace cudoctor {
namespace {

void write_to_console(HANDLE console, std::wstring_view text) {
    // Windows 7 refuses a large write.
    constexpr std::size_t chunk = 8192;
    DWORD written = 0;
    while (!text.empty() &&
           WriteConsoleW(console, text.data(), static_cast<DWORD>(std::min(text.size(), chunk)),
                         &written, nullptr) != 0) {
        text.remove_prefix(written);
    }
}

/// `more`, `findstr` and PowerShell read a pipe in the console's code page. Git Bash gets UTF-8,
/// and so does text that the code page cannot represent, so that nothing is lost.
std::string encode_for_pipe(std::string_view text) {
    const UINT page = GetConsoleOutputCP() != 0 ? GetConsoleOutputCP() : GetOEMCP();
    if (page == CP_UTF8 || GetEnvironmentVariableW(L"MSYSTEM", nullptr, 0) != 0) {
        return std::string(text);
    }
    const std::wstring wide = widen(text);
    std::string bytes(wide.size() * 4, '\0');
    BOOL lossy = FALSE;
    const int size =
        WideCharToMultiByte(page, WC_NO_BEST_FIT_CHARS, wide.data(), static_cast<int>(wide.size()),
                            bytes.data(), static_cast<int>(bytes.size()), nullptr, &lossy);
    return size > 0 && lossy == 0 ? bytes.substr(0, static_cast<std::size_t>(size))
                                  : std::string(text);
}

HANDLE handle_of(Stream stream) {
    return GetStdHandle(stream == Stream::Output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

} // namespace

void write_bytes(Stream stream, std::string_view bytes) {
    DWORD unused = 0;
    WriteFile(handle_of(stream), bytes.data(), static_cast<DWORD>(bytes.size()), &unused, nullptr);
}

void write_exact_text(Stream stream, std::string_view text) {
    HANDLE handle = handle_of(stream);
    const std::string lines = replace_all(std::string(text), "\n", "\r\n");
    if (is_console(handle)) {
        write_to_console(handle, widen(lines));
    } else {
        write_bytes(stream, encode_for_pipe(lines));
    }
}

bool enable_colour() {
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode = 0;
    // Wine's console accepts the mode, and then shows the codes as text.
    const bool wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
    return !wine && GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_width() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen) != 0
               ? static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1)
               : 0;
}

bool error_is_terminal() { return is_console(handle_of(Stream::Error)); }

bool input_is_terminal() { return is_console(GetStdHandle(STD_INPUT_HANDLE)); }

bool window_closes_with_us() {
    DWORD process = 0;
    if (!input_is_terminal() || !error_is_terminal() || GetConsoleProcessList(&process, 1) != 1) {
        return false;
    }
    // A scheduled task or a script's `start` also has its own console, but nobody to press a key.
    const Strings ancestors = read_ancestor_processes();
    return !ancestors.empty() && equal_ignoring_case(ancestors.front(), "explorer.exe");
}

void outlive_closed_pipes() {}

std::string read_answer() {
    return read_wide_text([](wchar_t* out, DWORD /*size*/) {
        constexpr DWORD longest = 256;
        DWORD count = 0;
        ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), out, longest, &count, nullptr);
        return count;
    });
}

std::string system_locale() {
    return read_wide_text([](wchar_t* out, DWORD size) {
        const int length =
            LCIDToLocaleName(GetUserDefaultUILanguage(), out, static_cast<int>(size), 0);
        return static_cast<DWORD>(std::max(length - 1, 0));
    });
}

Strings program_arguments(int /*argc*/, char** /*argv*/) {
    // main's arguments are not used, because they were converted to the legacy code page.
    return split_command_line(narrow(GetCommandLineW()));
}

} // namespace cudoctor
