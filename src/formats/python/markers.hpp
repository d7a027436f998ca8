#pragma once

#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// The installation that a requirement's marker is asked about. It is CPython on x86-64.
struct MarkerSubject {
    Os os = Os::Linux;
    Version python; ///< If it is unknown, every comparison with it holds.
    std::string extra;
};

/// Evaluates the part of a requirement after the semicolon (PEP 508). An empty marker holds, and
/// one that cannot be read does not.
bool marker_holds(std::string_view marker, const MarkerSubject& subject);

} // namespace cudoctor
