#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"

namespace cudoctor {

/// A slot is a kind of placeholder in a pattern. data/logs/common.toml describes each.
enum class Slot : std::uint8_t {
    Number, ///< Literal digits in the pattern must match a whole number in the log.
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
    Rest,
    Name,
};
constexpr auto names_of(Slot /*tag*/) {
    return enum_names("number", "library", "foreign-path", "path-list", "status", "gpu",
                      "gpu-number", "capability", "targets", "driver", "level", "cuda", "cudnn",
                      "toolkit", "python", "release", "row", "table", "rest", "name");
}

using SlotValues = std::vector<std::pair<Slot, std::string>>;

/// The matcher cannot search for a key that is shorter than this.
constexpr std::size_t shortest_key = 5;

/// Holds a pattern from data/logs/, compiled to match skeletons.
struct Pattern {
    std::string regex;
    std::vector<Slot> slots; ///< Each group of the regex has one slot.
    std::string key;         ///< The key is the longest text that every match contains.
    std::size_t reach = 0;   ///< No match is longer than this.
    bool starts_with_library = false;
    bool ends_with_library = false;

    /// Throws if the text has no key or an unknown placeholder. Only broken built-in data does.
    static Pattern compile(std::string_view text);
};

} // namespace cudoctor
