#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

// These functions read the machine that the mock driver simulates from the STAND_IN_* variables,
// which tests/support/machines.py sets.
namespace stand_in {

inline std::string setting(const std::string& name) {
    const char* const value = std::getenv(("STAND_IN_" + name).c_str());
    return value != nullptr ? value : "";
}

inline int number(const std::string& text) {
    return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

struct Gpu {
    std::string name;
    int major = 0;
    int minor = 0;
    std::size_t slot = 0; ///< This is the GPU's place in STAND_IN_GPUS.
};

/// Returns the GPU's entry of a list such as "100;11000". A single entry holds for all GPUs.
inline std::string setting_of(const Gpu& gpu, const std::string& name) {
    std::istringstream list(setting(name));
    std::string entry;
    for (std::size_t slot = 0; slot <= gpu.slot && !list.eof(); ++slot) {
        std::getline(list, entry, ';');
    }
    return entry;
}

/// Has the form that nvmlDeviceGetUUID gives. Each of its 16 bytes is 0xa0 plus the slot.
inline std::string uuid_of(const Gpu& gpu) {
    std::string uuid = "GPU";
    for (const int bytes : {4, 2, 2, 2, 6}) {
        uuid += '-';
        for (int i = 0; i < bytes; ++i) {
            uuid += "a" + std::to_string(gpu.slot);
        }
    }
    return uuid;
}

/// Parses a list such as "name=8.6;name=2.1".
inline std::vector<Gpu> gpus() {
    std::vector<Gpu> all;
    std::istringstream list(setting("GPUS"));
    for (std::string item; std::getline(list, item, ';');) {
        const auto equals = item.find('=');
        all.push_back({item.substr(0, equals), number(item.substr(equals + 1)),
                       number(item.substr(item.rfind('.') + 1)), all.size()});
    }
    return all;
}

} // namespace stand_in
