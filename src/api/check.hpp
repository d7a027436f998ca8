#pragma once

#include <variant>
#include <vector>

#include "api/machine.hpp"
#include "model/deployment.hpp"
#include "model/pins.hpp"
#include "rules/gates.hpp"

namespace cudoctor::api {

struct CheckRequest {
    Target target;
    Strings reports; ///< When several saved reports are given, they replace the target.
    Strings sites;   ///< The target is checked against the machines in these reports.
    /// True if a person reads the result. The findings of several reports then keep only their
    /// code, severity and subject, and a fix that `fix` would refuse says so.
    bool is_for_reading = false;
    MachineFlags machine;
    Gates gates;
    /// If this is set, the target is all environments under these folders, or on the machine.
    std::optional<Strings> all;
};

struct Diagnosis {
    Snapshot snapshot;
    Findings findings;
};

struct FleetDiagnosis {
    std::vector<ReportedMachine> machines;
    bool has_one_target = false; ///< True if the same files were judged for each machine.
};

struct DeploymentDiagnosis {
    Deployment deployment;
    Snapshot snapshot;
    SiteVerdict verdict;
};

struct SitesDiagnosis {
    Deployment deployment;
    Findings own; ///< These findings apply to every machine.
    std::vector<ReportedMachine> machines;
    std::vector<RunsOn> results;
};

using CheckResult = std::variant<Diagnosis, FleetDiagnosis, DeploymentDiagnosis, SitesDiagnosis,
                                 Survey, PinsDiagnosis>;
Result<CheckResult> check(const Session& session, const CheckRequest& request);

} // namespace cudoctor::api
