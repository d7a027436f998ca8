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
};

/// Parses a list such as "name=8.6;name=2.1".
inline std::vector<Gpu> gpus() {
    std::vector<Gpu> all;
    std::istringstream list(setting("GPUS"));
    for (std::string item; std::getline(list, item, ';');) {
        const auto equals = item.find('=');
        all.push_back({item.substr(0, equals), number(item.substr(equals + 1)),
                       number(item.substr(item.rfind('.') + 1))});
    }
    return all;
}

} // namespace stand_in
