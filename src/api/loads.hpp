#pragma once

#include <memory>
#include <vector>

#include "api/target.hpp"

namespace cudoctor::api {

struct LoadReport {
    std::shared_ptr<const Snapshot> snapshot; ///< `loads` points into this snapshot.
    std::vector<LoadOf> loads;
    Findings findings;
    bool is_program = false; ///< True if the one entry of `loads` is the start of a program.
};

/// Reports which copy of the library each of the target's consumers would load, or which
/// copy of a program would start.
Result<LoadReport> which(const Session& session, Target target, std::string library);
/// Lists every library that the target loads, or only the libraries that will not load.
Result<LoadReport> deps(const Session& session, Target target, bool only_missing);

} // namespace cudoctor::api
