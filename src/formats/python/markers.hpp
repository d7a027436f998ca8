#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// Describes the CPython that a marker is evaluated for. Comparing an unknown value gives true.
struct MarkerSubject {
    Os os = Os::Linux;
    Version python;
    std::string extra;
    Architecture architecture = Architecture::X64;
};

/// Evaluates the part of a dependency after its semicolon. Returns nullopt if it is invalid.
std::optional<bool> evaluate_marker(std::string_view marker, const MarkerSubject& subject);

} // namespace cudoctor
