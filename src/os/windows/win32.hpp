#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/encoding.hpp"
#include "base/file.hpp"

namespace cudoctor {

inline std::wstring widen(std::string_view text) {
    const std::u16string units = to_utf16(text);
    return {units.begin(), units.end()};
}

inline std::string narrow(std::wstring_view text) {
    return to_utf8(std::u16string(text.begin(), text.end()));
}

inline std::string from_code_page(UINT page, std::string_view bytes) {
    std::wstring wide(bytes.size(), L'\0');
    const int size = static_cast<int>(bytes.size());
    wide.resize(static_cast<std::size_t>(
        MultiByteToWideChar(page, 0, bytes.data(), size, wide.data(), size)));
    return narrow(wide);
}

/// Returns the text from a Win32 call that fills a buffer and returns the length.
template <typename Fill>
std::string read_wide_text(Fill fill) {
    constexpr DWORD longest = 32768; // No path or variable is longer.
    std::wstring buffer(longest, L'\0');
    const DWORD length = fill(buffer.data(), longest);
    buffer.resize(length < longest ? length : 0);
    return narrow(buffer);
}

/// Adds the prefix that lets a full path be longer than 260 characters.
inline std::wstring long_path(const std::string& full) {
    return widen(full.starts_with(R"(\\)") ? R"(\\?\UNC)" + full.substr(1) : R"(\\?\)" + full);
}

inline FileError last_file_error() {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_DIRECTORY:
        return FileError::Missing;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return FileError::Denied;
    default:
        return FileError::ReadFailed;
    }
}

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Wraps a handle. Both of Windows' values for "no handle" become null.
inline Handle own(HANDLE handle) {
    return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Opens an existing entry, which other programs may go on reading, writing or deleting.
inline Handle open_shared(const std::wstring& path, DWORD access, DWORD flags) {
    return own(CreateFileW(path.c_str(), access,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                           OPEN_EXISTING, flags, nullptr));
}

inline bool is_console(HANDLE handle) {
    DWORD mode = 0;
    return GetConsoleMode(handle, &mode) != 0;
}

} // namespace cudoctor
