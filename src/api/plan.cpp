#include "api/plan.hpp"

#include "api/plan_requests.hpp"
#include "rules/plan/findings.hpp"

namespace cudoctor::api {
namespace {

Result<void> require_tables_for(const Snapshot& machine) {
    const MachineFacts site = facts_of(machine);
    if (machine.system.architecture != Architecture::X64) {
        return Message("plan.not-x64");
    }
    if (machine.python && machine.python->architecture == Architecture::X86) {
        return Message("plan.32-bit").with("path", machine.python->executable);
    }
    if (!site.gpu.empty() && site.capabilities.empty()) {
        return Message("usage.unknown-gpu").with("name", site.gpu);
    }
    return {};
}

} // namespace

Result<PlanReport> plan(const Session& session, const PlanRequest& request) {
    const auto wanted = parse_requests(request.packages);
    if (!wanted) {
        return wanted.error();
    }
    auto machine = machine_to_fit(session, request.target, request.machine);
    if (const auto known = machine ? require_tables_for(*machine) : machine.error(); !known) {
        return known.error();
    }
    PlanReport report{std::move(*machine)};
    MachineFacts site = facts_of(report.machine);
    for (const auto& other : wanted->others) {
        site.wanted.push_back(other.dependency);
    }
    report.plan = make_plan(wanted->requests, site);
    if (report.plan.device) {
        report.plan.others = wanted->others;
    }
    report.steps = plan_steps(report.plan, report.machine, request.format);
    report.findings = plan_findings(report.plan, wanted->requests, report.machine);
    return report;
}

} // namespace cudoctor::api
