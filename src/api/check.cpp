#include "api/check.hpp"

#include "api/tracebacks.hpp"
#include "base/lists.hpp"
#include "deploy/deployment.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor::api {
namespace {

CheckResult check_fleet(const Host& host, const Strings& reports) {
    FleetDiagnosis fleet{read_reports(host, reports)};
    for (auto& machine : fleet.machines) {
        machine.findings = machine.snapshot ? diagnose_target(*machine.snapshot) : Findings();
    }
    return fleet;
}

CheckResult check_here(const Host& host, const Deployment& deployment, const Target& target) {
    Snapshot snapshot = collect_deployment(host, deployment, target.collect);
    snapshot.system.shell = target.collect.shell.value_or(snapshot.system.shell);
    Findings findings = check_deployment(deployment);
    if (!snapshot.consumers.empty()) {
        append(findings, check_deployment_loads(deployment, snapshot));
    }
    if (target.deep) {
        snapshot.deep =
            run_deep_steps(*host_of_deployment(host, deployment), snapshot, *target.deep);
    }
    SiteVerdict verdict = judge_here(deployment, snapshot, std::move(findings));
    return DeploymentDiagnosis{deployment, std::move(snapshot), std::move(verdict)};
}

CheckResult check_on_sites(const Host& host, const Deployment& deployment, const Strings& reports) {
    SitesDiagnosis sites{deployment, check_deployment(deployment), read_reports(host, reports)};
    sort_by_depth(sites.own);
    for (auto& machine : sites.machines) {
        SiteVerdict verdict =
            machine.snapshot ? judge_site(deployment, *machine.snapshot, sites.own) : SiteVerdict();
        machine.findings = std::move(verdict.findings);
        sites.results.push_back(verdict.runs_on);
    }
    return sites;
}

} // namespace

Result<CheckResult> check(const Session& session, const CheckRequest& request) {
    const Host& host = *session.host;
    const auto& [target, reports, sites] = request;
    if (const auto answered = require_answer(host, target.collect); !answered) {
        return answered.error();
    }
    const std::string path =
        target.collect.target.empty() ? "" : host.absolute(target.collect.target);
    const std::string folder = path.empty() ? "" : find_deployment(host, path);
    if (folder.empty() && !sites.empty()) {
        return !path.empty() && host.kind(path) == EntryKind::Missing
                   ? Message("target.missing").with("path", path)
                   : Message("bundle.on-usage");
    }
    if (target.deep && (!sites.empty() || !reports.empty())) {
        return Message("report.needs-machine").with("what", "--deep");
    }
    if (!reports.empty()) {
        return check_fleet(host, reports);
    }
    if (!folder.empty()) {
        const auto deployment = read_deployment(host, folder, session.progress);
        if (!deployment) {
            return deployment.error();
        }
        return sites.empty() ? check_here(host, *deployment, target)
                             : check_on_sites(host, *deployment, sites);
    }
    auto snapshot = look_at(session, target);
    if (!snapshot) {
        return snapshot.error();
    }
    Findings findings = diagnose_target(*snapshot);
    explain_tracebacks(findings);
    return CheckResult(Diagnosis{std::move(*snapshot), std::move(findings)});
}

} // namespace cudoctor::api
