#include "os/stream.hpp"

#include "os/windows/win32.hpp"

namespace cudoctor {
namespace {

FileResult<void> pump(HANDLE handle, const ByteSink& sink) {
    std::string buffer(std::size_t{1} << 16U, '\0');
    DWORD count = 0;
    while (ReadFile(handle, buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr) !=
           0) {
        if (count == 0 || !sink({buffer.data(), count})) {
            return {};
        }
    }
    return GetLastError() == ERROR_BROKEN_PIPE ? FileResult<void>() : last_file_error();
}

/// Reads the text that is pasted into a console, up to Ctrl+Z.
void pump_console(HANDLE console, const ByteSink& sink) {
    std::wstring buffer(4096, L'\0');
    DWORD count = 0;
    while (ReadConsoleW(console, buffer.data(), static_cast<DWORD>(buffer.size()), &count,
                        nullptr) != 0 &&
           count > 0) {
        const std::wstring_view typed(buffer.data(), count);
        const std::size_t end = typed.find(L'\x1A');
        if (!sink(narrow(typed.substr(0, end))) || end != std::wstring_view::npos) {
            return;
        }
    }
}

} // namespace

FileResult<void> read_stream(const std::string& path, const ByteSink& sink) {
    // The program that writes the log may still hold it open.
    const Handle file = open_shared(long_path(path), GENERIC_READ, FILE_FLAG_SEQUENTIAL_SCAN);
    return file ? pump(file.get(), sink) : last_file_error();
}

FileResult<void> read_standard_input(const ByteSink& sink) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    if (is_console(input)) {
        pump_console(input, sink);
        return {};
    }
    return pump(input, sink);
}

bool input_is_redirected() {
    const DWORD type = GetFileType(GetStdHandle(STD_INPUT_HANDLE));
    return type == FILE_TYPE_DISK || type == FILE_TYPE_PIPE;
}

} // namespace cudoctor
