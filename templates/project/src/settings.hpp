#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

// This code parses settings.ini. `cudoctor check` uses the same code.
namespace app {

struct InputSettings {
    std::string name;
    std::string type = "float32";
    std::vector<int> min;
    std::vector<int> opt;
    std::vector<int> max;
};

struct Settings {
    std::string graph;
    std::string weights;

    std::string device;
    int gpu = 0;
    int memory_pool_mb = 256;
    std::string precision = "fp32";
    bool fall_back_to_cpu = true;
    int cpu_threads = 4;

    bool tensorrt = false;
    int workspace_mb = 1024;
    int min_subgraph_size = 3;
    std::string engine_cache = "cache";
    std::string calibration_data;

    std::vector<InputSettings> inputs;
};

struct SettingsError : std::exception {
    enum class Kind : std::uint8_t {
        Syntax,
        UnknownSection,
        UnknownKey,
        Repeated,
        BadValue,
        Absent
    };

    SettingsError(Kind why, int where, std::string what_it_says, std::string would_do = "");
    const char* what() const noexcept override { return message.c_str(); }

    Kind kind;
    int line;            ///< The line number is 0 if a key is missing.
    std::string text;    ///< This is the line's text, or the missing key.
    std::string allowed; ///< For a bad value, this lists the allowed values.
    std::string message;
};

/// Takes the file's bytes: UTF-8 or UTF-16, with any line ending. Throws SettingsError.
Settings parse_settings(const std::string& bytes);

/// Returns the name of a tensor's .npy file. Paddle's tensor names may contain slashes.
std::string file_name_of_tensor(std::string name);

} // namespace app
