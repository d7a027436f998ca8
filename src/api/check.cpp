#include "api/check.hpp"

#include <algorithm>

#include "api/change.hpp"
#include "api/environments.hpp"
#include "api/pins.hpp"
#include "api/tracebacks.hpp"
#include "api/typed_versions.hpp"
#include "base/lists.hpp"
#include "collect/pins/pins.hpp"
#include "deploy/deployment.hpp"
#include "model/what_if.hpp"
#include "render/environments.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor::api {
namespace {

class Check {
public:
    Check(const Session& session, const CheckRequest& request)
        : session_(&session), host_(session.host), request_(&request), target_(request.target) {}

    const Strings& ignored() const { return ignored_; }

    Result<CheckResult> run() {
        if (const auto ready = prepare(); !ready) {
            return ready.error();
        }
        const std::string& name = target_.collect.target;
        if (!request_->reports.empty()) {
            return CheckResult(check_fleet());
        }
        if (request_->all) {
            auto survey = check_all(*session_, target_, *request_->all);
            return survey ? check_survey(std::move(*survey)) : Result<CheckResult>(survey.error());
        }
        if (const std::string folder =
                name.empty() ? "" : find_deployment(*host_, host_->absolute(name));
            !folder.empty()) {
            return check_deployment_at(folder);
        }
        return is_list() ? check_pins() : check_one();
    }

private:
    bool is_list() const {
        const std::string& name = target_.collect.target;
        return names_pins(name) && !host_->is_folder(host_->absolute(name));
    }
    bool has_sites() const { return !request_->sites.empty(); }

    Result<void> prepare() {
        const MachineFlags& flags = request_->machine;
        MachineFlags of_machine = flags;
        of_machine.python.reset();
        if (has_sites() && of_machine.any()) {
            return Message("what-if.flags-or-reports");
        }
        if (!is_list() && (flags.python || flags.glibc)) {
            return Message("what-if.only-for-pins")
                .with("option", flags.python ? "--python-version" : "--glibc");
        }
        if (!request_->reports.empty() && (has_sites() || flags.any())) {
            return Message("what-if.one-target");
        }
        if (target_.deep && (has_sites() || !request_->reports.empty())) {
            return Message("report.needs-machine").with("what", "--deep");
        }
        if (target_.deep && (flags.any() || is_list())) {
            return Message("what-if.not-deep");
        }
        if (const auto answered = require_answer(*host_, target_.collect); !answered) {
            return answered;
        }
        target_.collect.asks_driver = !has_sites() && !flags.any();
        if (flags.any() || (is_list() && !has_sites())) {
            auto machine = machine_to_assume(*session_, request_->target, flags);
            if (!machine) {
                return machine.error();
            }
            assumed_ = std::move(*machine);
            assumed_->system.shell = target_.collect.shell.value_or(assumed_->system.shell);
        }
        return {};
    }

    Findings gated(const Snapshot& snapshot, Findings findings) {
        for (auto& label : apply_gates(request_->gates, snapshot, findings)) {
            add_once(ignored_, std::move(label));
        }
        return findings;
    }

    Findings judge(Snapshot& snapshot) {
        Findings findings = assumed_ ? diagnose_on(snapshot, *assumed_) : diagnose_target(snapshot);
        return gated(snapshot, std::move(findings));
    }

    void mark_what_fix_refuses(const Snapshot& snapshot, Findings& findings) const {
        if (request_->is_for_reading && !assumed_ && !names_report(target_.collect.target)) {
            mark_manual_fixes(*session_, snapshot, findings);
        }
    }

    FleetDiagnosis check_fleet() {
        return {read_reports(*host_, request_->reports, true, [&](ReportedMachine& machine) {
            for (auto& finding : machine.snapshot ? judge(*machine.snapshot) : Findings()) {
                machine.findings.push_back(
                    request_->is_for_reading
                        ? Finding{finding.code, finding.severity, finding.subject}
                        : std::move(finding));
            }
        })};
    }

    FleetDiagnosis on_sites(const Snapshot& snapshot, const std::string& suffix = {}) {
        return {read_reports(*host_, request_->sites, false,
                             [&](ReportedMachine& site) {
                                 site.name += suffix;
                                 if (site.snapshot) {
                                     Snapshot moved = snapshot;
                                     Findings findings = diagnose_on(moved, *site.snapshot);
                                     site.findings = gated(moved, std::move(findings));
                                     site.snapshot->system = moved.system;
                                 }
                             }),
                true};
    }

    CheckResult check_saved(std::vector<CheckedEnvironment> environments) {
        for (auto& one : environments) {
            one.findings = one.snapshot ? diagnose_target(*one.snapshot) : Findings();
        }
        return check_survey({std::move(environments)});
    }

    FleetDiagnosis survey_on_sites(Survey survey) {
        if (session_->tell) {
            std::ranges::for_each(gaps_of_search(survey.silent, survey.unfinished), session_->tell);
        }
        FleetDiagnosis fleet{.has_one_target = true};
        for (const auto& one : worth_a_row(std::move(survey.environments))) {
            if (one.snapshot) {
                append(fleet.machines, on_sites(*one.snapshot, ":" + one.found.name).machines);
            } else {
                fleet.machines.push_back({one.found.name, one.found.prefix, one.snapshot.error()});
            }
        }
        return fleet;
    }

    CheckResult check_survey(Survey survey) {
        if (has_sites() && !survey.environments.empty()) {
            return survey_on_sites(std::move(survey));
        }
        for (auto& one : survey.environments) {
            if (one.snapshot) {
                one.findings =
                    assumed_ ? judge(*one.snapshot) : gated(*one.snapshot, std::move(one.findings));
                mark_what_fix_refuses(*one.snapshot, one.findings);
            }
        }
        std::ranges::stable_sort(survey.environments, {}, &CheckedEnvironment::health);
        return survey;
    }

    Result<CheckResult> check_one() {
        auto opened = open_target(*session_, target_);
        if (!opened) {
            return opened.error();
        }
        if (!opened->environments.empty()) {
            return check_saved(std::move(opened->environments));
        }
        Snapshot& snapshot = opened->snapshot;
        if (has_sites()) {
            return CheckResult(on_sites(snapshot));
        }
        if (target_.collect.target.empty()) {
            add_alternatives(*session_, snapshot);
        }
        Findings findings = judge(snapshot);
        explain_tracebacks(findings);
        mark_what_fix_refuses(snapshot, findings);
        return CheckResult(Diagnosis{std::move(snapshot), std::move(findings)});
    }

    Result<CheckResult> check_pins() {
        const auto file = PinFile::open(*session_, target_.collect.target);
        if (!file) {
            return file.error();
        }
        const Version stated = parse_typed_python(request_->machine.python.value_or(""));
        if (!has_sites()) {
            Snapshot& machine = assumed_.value();
            machine.python = {.version = default_python_version(*host_)};
            auto pins = file->judge(machine, stated);
            if (pins) {
                pins->findings = gated(pins->snapshot, std::move(pins->findings));
            }
            return pins ? CheckResult(std::move(*pins)) : Result<CheckResult>(pins.error());
        }
        return CheckResult(FleetDiagnosis{
            read_reports(*host_, request_->sites, false,
                         [&](ReportedMachine& site) {
                             auto pins = site.snapshot ? file->judge(*site.snapshot, stated)
                                                       : site.snapshot.error();
                             if (pins) {
                                 site.findings = gated(pins->snapshot, std::move(pins->findings));
                             } else {
                                 site.snapshot = pins.error();
                             }
                         }),
            true});
    }

    Result<CheckResult> check_deployment_at(const std::string& folder) {
        const auto deployment = read_deployment(*host_, folder, session_->progress);
        if (!deployment) {
            return deployment.error();
        }
        if (!request_->gates.required.empty()) {
            return Message("gate.not-for-deployment");
        }
        return has_sites() ? check_on_sites(*deployment) : check_here(*deployment);
    }

    CheckResult check_here(const Deployment& deployment) {
        Snapshot snapshot = collect_deployment(*host_, deployment, target_.collect);
        snapshot.system.shell = target_.collect.shell.value_or(snapshot.system.shell);
        if (assumed_) {
            assume_machine(snapshot, *assumed_);
        }
        Findings findings = check_deployment(deployment);
        if (!snapshot.consumers.empty()) {
            append(findings, check_deployment_loads(deployment, snapshot));
        }
        if (target_.deep) {
            snapshot.deep =
                run_deep_steps(*host_of_deployment(*host_, deployment), snapshot, *target_.deep);
        }
        snapshot.system.os = assumed_ ? assumed_->system.os : snapshot.system.os;
        SiteVerdict verdict = judge_here(deployment, snapshot, std::move(findings));
        verdict.findings = gated(snapshot, std::move(verdict.findings));
        if (!deployment.manifest) {
            mark_what_fix_refuses(snapshot, verdict.findings);
        }
        return DeploymentDiagnosis{deployment, std::move(snapshot), std::move(verdict)};
    }

    CheckResult check_on_sites(const Deployment& deployment) {
        SitesDiagnosis sites{deployment, gated({}, check_deployment(deployment))};
        sort_by_depth(sites.own);
        sites.machines =
            read_reports(*host_, request_->sites, false, [&](ReportedMachine& machine) {
                SiteVerdict verdict = machine.snapshot
                                          ? judge_site(deployment, *machine.snapshot, sites.own)
                                          : SiteVerdict();
                machine.findings = gated({}, std::move(verdict.findings));
                sites.results.push_back(verdict.runs_on);
            });
        return sites;
    }

    const Session* session_;
    const Host* host_;
    const CheckRequest* request_;
    Target target_;
    std::optional<Snapshot> assumed_; ///< The options describe this machine.
    Strings ignored_;
};

} // namespace

Result<CheckResult> check(const Session& session, const CheckRequest& request) {
    Check check(session, request);
    auto result = check.run();
    if (result && !check.ignored().empty() && session.tell) {
        session.tell(Message("gate.ignored").with("findings", check.ignored()));
    }
    return result;
}

} // namespace cudoctor::api
