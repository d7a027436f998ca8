#include "platform.hpp"

#include <cstdio>
#include <fstream>
#include <sstream>
#include <stdexcept>

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#endif

namespace app {
namespace {

void print_bytes(const std::string& line, std::FILE* stream) {
    (void)std::fprintf(stream, "%s\n", line.c_str());
    (void)std::fflush(stream);
}

} // namespace

#ifdef _WIN32

namespace {

/// Returns an empty string if the text is not valid in that code page.
std::wstring widen(const std::string& text, UINT code_page, DWORD flags) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    wide.resize(static_cast<std::size_t>(
        MultiByteToWideChar(code_page, flags, text.data(), size, wide.data(), size)));
    return wide;
}

void print(const std::string& line, std::FILE* stream, DWORD handle) {
    const std::wstring wide = widen(line + "\r\n", CP_UTF8, 0);
    DWORD unused = 0;
    if (GetConsoleMode(GetStdHandle(handle), &unused) == 0) {
        print_bytes(line, stream);
    } else {
        WriteConsoleW(GetStdHandle(handle), wide.data(), static_cast<DWORD>(wide.size()), &unused,
                      nullptr);
    }
}

} // namespace

std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) {
        arguments.push_back(std::filesystem::path(wide[i]).u8string());
    }
    LocalFree(static_cast<void*>(wide));
    return arguments;
}

std::filesystem::path program_folder() {
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return std::filesystem::path(path).parent_path();
}

std::filesystem::path path_from(const std::string& text) {
    const std::wstring wide = widen(text, CP_UTF8, MB_ERR_INVALID_CHARS);
    return wide.empty() ? widen(text, CP_ACP, 0) : wide;
}

std::string path_for_paddle(const std::filesystem::path& path) {
    const std::wstring& wide = path.native();
    std::string narrow(wide.size() * 4, '\0');
    narrow.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_ACP, 0, wide.data(), static_cast<int>(wide.size()), narrow.data(),
                            static_cast<int>(narrow.size()), nullptr, nullptr)));
    if (widen(narrow, CP_ACP, 0) != wide) {
        throw std::runtime_error("Paddle cannot open " + path.u8string() +
                                 " on this computer; use a path of ASCII letters");
    }
    return narrow;
}

void print_line(const std::string& line) { print(line, stdout, STD_OUTPUT_HANDLE); }
void print_error(const std::string& line) { print(line, stderr, STD_ERROR_HANDLE); }

#else

std::vector<std::string> program_arguments(int argc, char** argv) {
    return {argv + 1, argv + argc};
}

std::filesystem::path program_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path path_from(const std::string& text) { return text; }
std::string path_for_paddle(const std::filesystem::path& path) { return path.string(); }

void print_line(const std::string& line) { print_bytes(line, stdout); }
void print_error(const std::string& line) { print_bytes(line, stderr); }

#endif

std::string read_file(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file || std::filesystem::is_directory(path)) {
        throw std::runtime_error("cannot read " + path.u8string());
    }
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

} // namespace app
