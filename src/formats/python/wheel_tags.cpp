// These rules follow packaging/tags.py and packaging/_manylinux.py, which pip uses.
#include "formats/python/wheel_tags.hpp"

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

Architecture architecture_of(std::string_view tag) {
    if (tag.ends_with("_x86_64") || tag.ends_with("_amd64")) {
        return Architecture::X64;
    }
    if (tag.ends_with("_aarch64") || tag.ends_with("_arm64")) {
        return Architecture::Arm64;
    }
    return tag == "win32" || tag.ends_with("_i686") ? Architecture::X86 : Architecture::Unknown;
}

Version glibc_of(std::string_view tag) {
    for (const auto& [alias, minor] : {std::pair("manylinux1_", 5), std::pair("manylinux2010_", 12),
                                       std::pair("manylinux2014_", 17)}) {
        if (tag.starts_with(alias)) {
            return {2, minor};
        }
    }
    return Version::parse(replace_all(std::string(after(tag, "manylinux_")), "_", ".")).first(2);
}

bool has_own_abi(const WheelTag& tag, const Interpreter& interpreter) {
    if (interpreter.python >= Version{3, 8}) {
        return tag.abi == tag.python + (interpreter.free_threaded ? "t" : "");
    }
    const bool may_be_wide = interpreter.python < Version{3, 3} && interpreter.os == Os::Linux;
    return tag.abi == tag.python + "m" || (may_be_wide && tag.abi == tag.python + "mu");
}

std::optional<TagFault> judge_python(const WheelTag& tag, const Interpreter& interpreter) {
    const Version own = interpreter.python.first(2);
    const Version wanted = python_of_tag(tag.python);
    const bool generic = tag.python.starts_with("py");
    const bool stable = tag.abi.starts_with("abi3");
    if ((!generic && (!tag.python.starts_with("cp") || wanted.size() < 2)) ||
        wanted.major() != own.major() || wanted > own || (!generic && !stable && wanted != own)) {
        return TagFault::Python;
    }
    if (tag.abi == "none") {
        return std::nullopt;
    }
    const bool fits = stable ? wanted >= Version{3, 2} &&
                                   tag.abi == (interpreter.free_threaded ? "abi3t" : "abi3")
                             : has_own_abi(tag, interpreter);
    return fits && !generic && tag.platform != "any" ? std::nullopt : std::optional(TagFault::Abi);
}

std::optional<TagFault> judge_platform(const std::string& tag, const Interpreter& interpreter) {
    const WheelPlatform platform = platform_of_tag(tag);
    if (tag == "any") {
        return std::nullopt;
    }
    if (platform.os != interpreter.os) {
        return TagFault::System;
    }
    if (interpreter.architecture != Architecture::Unknown &&
        platform.architecture != interpreter.architecture) {
        return TagFault::Processor;
    }
    const Version oldest{2, platform.architecture == Architecture::Arm64 ? 17 : 5};
    if (platform.glibc.known() && platform.glibc < oldest) {
        return TagFault::System;
    }
    if (interpreter.glibc.known() && platform.glibc > interpreter.glibc) {
        return TagFault::Glibc;
    }
    return std::nullopt;
}

} // namespace

std::vector<WheelTag> expand_wheel_tags(std::string_view text) {
    constexpr std::size_t length_limit = 255; // A file name cannot be longer.
    const Strings parts = split(lower(text), '-');
    std::vector<WheelTag> tags;
    if (parts.size() != 3 || text.size() > length_limit) {
        return tags;
    }
    for (const auto& python : split_words(parts[0], ".")) {
        for (const auto& abi : split_words(parts[1], ".")) {
            for (const auto& platform : split_words(parts[2], ".")) {
                tags.push_back({python, abi, platform});
            }
        }
    }
    return tags;
}

std::string compress_wheel_tags(const std::vector<WheelTag>& tags) {
    Strings parts;
    for (const auto member : {&WheelTag::python, &WheelTag::abi, &WheelTag::platform}) {
        Strings values;
        for (const auto& tag : tags) {
            add_once(values, tag.*member);
        }
        parts.push_back(join(values, "."));
    }
    return join(parts, "-");
}

Version python_of_tag(std::string_view tag) {
    if (tag.size() < 3 || !parse_integer(tag.substr(2))) {
        return {};
    }
    return Version::parse(std::string(tag.substr(2, 1)).append(".").append(tag.substr(3)));
}

WheelPlatform platform_of_tag(std::string_view tag) {
    WheelPlatform platform{.architecture = architecture_of(tag), .glibc = glibc_of(tag)};
    if (tag == "win32" || tag == "win_amd64" || tag == "win_arm64") {
        platform.os = Os::Windows;
    } else if (tag.starts_with("linux_") || platform.glibc.known()) {
        platform.os = Os::Linux;
    }
    return platform;
}

std::vector<TagFault> judge_wheel_tag(const WheelTag& tag, const Interpreter& interpreter) {
    std::vector<TagFault> faults;
    add(faults, judge_platform(tag.platform, interpreter));
    if (interpreter.python.size() >= 2) {
        add(faults, judge_python(tag, interpreter));
    }
    return faults;
}

} // namespace cudoctor
