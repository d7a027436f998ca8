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
/// "py2.py3-none-any" is two tags. None if it does not have three parts.
std::vector<WheelTag> expand_wheel_tags(std::string_view text);
/// The way back.
std::string compress_wheel_tags(const std::vector<WheelTag>& tags);

/// 3.12 for cp312 and py312, 3 for py3.
Version python_of_tag(std::string_view tag);

struct WheelPlatform {
    std::optional<Os> os; ///< None for "any", and for the systems that we do not run on.
    Architecture architecture = Architecture::Unknown;
    Version glibc;
};
WheelPlatform platform_of_tag(std::string_view tag);

/// A CPython that is to install a wheel. What is unknown refuses nothing.
struct Interpreter {
    Os os = Os::Linux;
    Architecture architecture = Architecture::Unknown;
    Version glibc;
    Version python;
    bool free_threaded = false;
};

enum class TagFault : std::uint8_t { System, Processor, Glibc, Python, Abi };
/// Why pip refuses the tag; none if it takes it.
std::vector<TagFault> judge_wheel_tag(const WheelTag& tag, const Interpreter& interpreter);

} // namespace cudoctor
