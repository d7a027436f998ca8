#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

struct WheelTag {
    std::string python;
    std::string abi;
    std::string platform;

    std::string text() const { return python + "-" + abi + "-" + platform; }
    bool operator==(const WheelTag& other) const = default;
};
/// Expands "py2.py3-none-any" to two tags. Returns no tags unless the text has three parts.
std::vector<WheelTag> expand_wheel_tags(std::string_view text);
/// Reverses `expand_wheel_tags`.
std::string compress_wheel_tags(const std::vector<WheelTag>& tags);

/// Returns 3.12 for cp312 and py312, and 3 for py3.
Version python_of_tag(std::string_view tag);

struct WheelPlatform {
    std::optional<Os> os; ///< The OS is nullopt for "any" and for unsupported systems.
    Architecture architecture = Architecture::Unknown;
    Version glibc;
};
WheelPlatform platform_of_tag(std::string_view tag);

/// Describes the CPython that would install a wheel. An unknown field rejects no wheel.
struct Interpreter {
    Os os = Os::Linux;
    Architecture architecture = Architecture::Unknown;
    Version glibc;
    Version python;
    bool free_threaded = false;
};

enum class TagFault : std::uint8_t { System, Processor, Glibc, Python, Abi };
/// Returns the reasons why pip rejects the tag, or an empty list if pip accepts it.
std::vector<TagFault> judge_wheel_tag(const WheelTag& tag, const Interpreter& interpreter);

} // namespace cudoctor
