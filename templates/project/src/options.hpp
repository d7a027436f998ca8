#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace app {

/// Holds the command line's options. The paths are absolute.
struct Options {
    bool help = false;
    bool benchmark = false;
    int warm_up = 0; ///< The benchmark makes this many runs before it measures.
    int runs = 0;
    std::filesystem::path settings;
    std::filesystem::path input; ///< If this is empty, dummy data is used.
    std::filesystem::path output;
    std::string device;   ///< If this is empty, the settings choose the device.
    std::string language; ///< If this is empty, the user's language is used.
};

const char* usage();
/// Throws std::runtime_error.
Options parse_options(const std::vector<std::string>& arguments);

} // namespace app
