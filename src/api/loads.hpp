#pragma once

#include <memory>
#include <vector>

#include "api/target.hpp"

namespace cudoctor::api {

struct LoadReport {
    std::shared_ptr<const Snapshot> snapshot; ///< The loads point into it.
    std::vector<LoadOf> loads;
    Findings findings;
};

/// Says which copy of a library each of the target's consumers would load.
Result<LoadReport> which(const Session& session, Target target, std::string library);
/// Lists all that the target loads, or only what will not load.
Result<LoadReport> deps(const Session& session, Target target, bool only_missing);

} // namespace cudoctor::api
