#pragma once

#include <filesystem>
#include <string>
#include <vector>

// These functions hide the differences between Windows and Linux. Text is UTF-8 on both.
namespace app {

/// Returns the arguments without the program's own name.
std::vector<std::string> program_arguments(int argc, char** argv);
std::filesystem::path program_folder();
/// On Windows, text that is not UTF-8 is read in the system's code page, such as GBK.
std::filesystem::path path_from(const std::string& text);
/// Paddle opens files through Windows' code page. Throws if that cannot spell the path.
std::string path_for_paddle(const std::filesystem::path& path);

/// Throws std::runtime_error.
std::string read_file(const std::filesystem::path& path);
void print_line(const std::string& line);
void print_error(const std::string& line);

} // namespace app
