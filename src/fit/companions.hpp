#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// One release of a package, whether it is installed or lies in a wheel.
struct Release {
    std::string package;
    std::string version;
    std::vector<Dependency> dependencies;
    Device device = Device::Unknown;
    Version cuda;
};

struct CompanionFault {
    Severity severity = Severity::Error;
    Message reason;
};

std::optional<CompanionFault> judge_companion(const Companion& rule, const Release& companion,
                                              const Release& anchor);
/// True if both are known, and their majors differ.
bool cuda_differs(const Version& one, const Version& other);

} // namespace cudoctor
