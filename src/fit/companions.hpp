#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// One release of a package, either installed or in a wheel file.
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
/// True if both CUDA versions are known and their major versions differ.
bool cuda_differs(const Version& one, const Version& other);
/// Returns the suffix of a wheel that was built for this CUDA, such as "cu124".
std::string variant_for_cuda(const Version& cuda);

} // namespace cudoctor
