#pragma once

#include <variant>
#include <vector>

#include "api/target.hpp"
#include "model/deployment.hpp"

namespace cudoctor::api {

struct CheckRequest {
    Target target;
    Strings reports; ///< These take the place of the target, if there are several.
    Strings sites;   ///< These reports describe the machines to judge a project or a bundle on.
};

struct Diagnosis {
    Snapshot snapshot;
    Findings findings;
};

struct FleetDiagnosis {
    std::vector<ReportedMachine> machines;
};

struct DeploymentDiagnosis {
    Deployment deployment;
    Snapshot snapshot;
    SiteVerdict verdict;
};

struct SitesDiagnosis {
    Deployment deployment;
    Findings own; ///< These hold on every machine.
    std::vector<ReportedMachine> machines;
    std::vector<RunsOn> results;
};

using CheckResult = std::variant<Diagnosis, FleetDiagnosis, DeploymentDiagnosis, SitesDiagnosis>;
Result<CheckResult> check(const Session& session, const CheckRequest& request);

} // namespace cudoctor::api
