#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"

namespace cudoctor {

/// What a placeholder of a pattern stands for. docs/signatures.md describes each.
enum class Slot : std::uint8_t {
    Number, ///< Digits of the pattern itself, which must be a whole number in the log.
    Library,
    ForeignPath,
    PathList,
    Status,
    Gpu,
    GpuNumber,
    Capability,
    Targets,
    Driver,
    Level,
    Cuda,
    Cudnn,
    Toolkit,
    Python,
    Release,
    Row,
    Table,
};
constexpr auto names_of(Slot /*tag*/) {
    return enum_names("number", "library", "foreign-path", "path-list", "status", "gpu",
                      "gpu-number", "capability", "targets", "driver", "level", "cuda", "cudnn",
                      "toolkit", "python", "release", "row", "table");
}

/// The length of the shortest key that the matcher can look for.
constexpr std::size_t shortest_key = 5;

/// A pattern of data/logs/, translated for skeletons.
struct Pattern {
    std::string regex;
    std::vector<Slot> slots; ///< One for each group of the regex.
    std::string key;         ///< The longest text that every match holds.
    std::size_t reach = 0;   ///< No match is longer.
    bool starts_with_library = false;
    bool ends_with_library = false;

    /// Throws if it has no key or an unknown placeholder, which only a broken build can have.
    static Pattern compile(std::string_view text);
};

} // namespace cudoctor
