#include "render/plan.hpp"

#include "cli/commands.hpp"
#include "cli/machine.hpp"
#include "cli/plan_requests.hpp"
#include "fixes/plan_steps.hpp"
#include "os/console.hpp"
#include "rules/plan/findings.hpp"

namespace cudoctor {
namespace {

/// What the tables cannot plan for.
std::optional<Message> find_hindrance(const Snapshot& machine) {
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
    return std::nullopt;
}

} // namespace

ExitStatus run_plan(const Host& host, const Options& options, const TextStyle& style) {
    const auto format =
        parse_enum<PlanFormat>(before(lower(options.format.value_or("pip")), ".txt"));
    if (!format) {
        return refuse(Message("usage.bad-value")
                          .with("option", "--format")
                          .with("value", options.format.value())
                          .with("allowed", "pip, uv, requirements"),
                      options);
    }
    const auto requests = parse_requests(options.items);
    if (!requests) {
        return refuse(requests.error(), options);
    }
    const auto machine = machine_to_fit(host, options);
    if (const auto hindrance = machine ? find_hindrance(*machine) : machine.error()) {
        return refuse(*hindrance, options);
    }
    PlanReport report{&*machine, make_plan(*requests, facts_of(*machine))};
    report.steps = plan_steps(report.plan, *machine, *format);
    report.findings = plan_findings(report.plan, *requests, *machine);
    if (options.json) {
        write_text(Stream::Output, render_plan_json(report, options.language));
    } else if (format != PlanFormat::Requirements) {
        write_text(Stream::Output, render_plan_text(report, style));
    } else if (report.plan.device) {
        write_text(Stream::Output, render_requirements(report, options.language));
    } else { // The output is on its way into a file.
        write_text(Stream::Error, render_plan_text(report, {options.language}));
    }
    return status_of(report.findings);
}

} // namespace cudoctor
