#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// The CPython that a marker is asked about. A comparison with something unknown holds.
struct MarkerSubject {
    Os os = Os::Linux;
    Version python;
    std::string extra;
    Architecture architecture = Architecture::X64;
};

/// Evaluates the part of a dependency after its semicolon. The result is none for an invalid one.
std::optional<bool> evaluate_marker(std::string_view marker, const MarkerSubject& subject);

} // namespace cudoctor
