#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// A build or a deployment uses gates to say what must hold, and what it accepts.
namespace cudoctor {

struct IgnoredFinding {
    Code code = Code::LibraryMissing;
    std::string subject; ///< If this is empty, any subject matches.
};

struct Gates {
    Strings required; ///< Each of these packages must be there, and able to use the GPU.
    std::vector<IgnoredFinding> ignored;
};

/// Drops the ignored findings with their consequences, and returns their labels. Then it adds an
/// error for each required package that cannot use the GPU.
Strings apply_gates(const Gates& gates, const Snapshot& snapshot, Findings& findings);

} // namespace cudoctor
