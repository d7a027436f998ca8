#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace app {

/// The command line. Its paths are absolute.
struct Options {
    bool help = false;
    std::filesystem::path settings;
    std::filesystem::path input; ///< Empty for made-up data.
    std::filesystem::path output;
    std::string device;   ///< Empty for the settings' own.
    std::string language; ///< Empty for the user's.
};

const char* usage();
/// Throws std::runtime_error.
Options parse_options(const std::vector<std::string>& arguments);

} // namespace app
