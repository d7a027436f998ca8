#include <algorithm>

#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/plan/findings.hpp"

namespace cudoctor {
namespace {

using Kind = Misfit::Kind;

Strings texts_of(const Requests& requests) {
    Strings texts;
    for (const auto& request : requests) {
        texts.push_back(request.text());
    }
    return texts;
}

/// True if the newest releases have no GPU build for this operating system.
bool has_left_system(const Obstacle& obstacle) {
    return !obstacle.rejections.empty() && obstacle.rejections.front().misfit.kind == Kind::System;
}

/// The alternative decides the code. Without one, the build that came closest to fitting does.
Code code_of(const Obstacle& obstacle, const MachineFacts& site) {
    if (obstacle.alternative && obstacle.alternative->driver.known()) {
        return Code::DriverTooOld;
    }
    if (obstacle.alternative && (obstacle.alternative->wsl || has_left_system(obstacle))) {
        return Code::PlatformUnsupported;
    }
    if (obstacle.conflict.size() > 1) {
        const std::string& anchor = obstacle.conflict.back().product->anchor;
        const bool is_pair = std::ranges::all_of(obstacle.conflict, [&](const Request& request) {
            return request.product->id == anchor || request.product->anchor == anchor;
        });
        return !anchor.empty() && is_pair ? Code::CompanionMismatch : Code::PackageConflict;
    }
    if (obstacle.rejections.empty()) {
        const bool gpu_only =
            site.gpu.empty() && !candidates_for(obstacle.conflict[0], Device::Cuda).empty();
        return gpu_only ? Code::DriverMissing : Code::WheelIncompatible;
    }
    switch (std::ranges::max(obstacle.rejections, {}, [](const Rejection& r) {
                return r.misfit.kind;
            }).misfit.kind) {
    case Kind::System:
        return Code::PlatformUnsupported;
    case Kind::Avx:
        return Code::CpuLacksAvx;
    case Kind::GpuTooOld:
        return Code::GpuTooOld;
    case Kind::GpuTooNew:
        return Code::GpuTooNew;
    case Kind::Glibc:
        return Code::SystemRuntimeTooOld;
    case Kind::Driver:
        return obstacle.alternative || !site.last_driver().known() ? Code::DriverTooOld
                                                                   : Code::GpuTooOld;
    case Kind::Clash:
        return Code::PackageConflict;
    default:
        return Code::WheelIncompatible;
    }
}

Fix alternative_steps(const PlanAlternative& alternative, const Requests& requests,
                      const Snapshot& machine) {
    if (alternative.separate) {
        return {{Message("plan.separate")}};
    }
    Fix fix;
    if (alternative.free_request) {
        fix.push_back({Message("plan.drop-constraint")
                           .with("request", requests[*alternative.free_request].text())});
    }
    if (alternative.driver.known()) {
        fix = driver_steps(machine, alternative.driver);
    }
    if (alternative.python.known()) {
        fix.push_back({Message("plan.use-python").with("version", alternative.python)});
    }
    if (alternative.glibc.known()) {
        fix.push_back({Message("plan.newer-system").with("version", alternative.glibc)});
    }
    if (alternative.wsl) {
        fix.push_back({Message("plan.use-wsl")});
    }
    Strings pins;
    for (const Build* build : alternative.outcome) {
        pins.push_back(build->pin());
    }
    fix.push_back({Message("plan.then-fits").with("packages", pins)});
    return fix;
}

Fix without_alternative(Code code, bool has_plan) {
    if (code == Code::CpuLacksAvx) {
        return {{Message("fix.enable-avx")}};
    }
    if (code == Code::PackageConflict) {
        return {{Message("plan.loosen")}};
    }
    if (code == Code::DriverMissing) {
        return {{Message("plan.name-a-gpu")}};
    }
    return {{has_plan ? Message("plan.stay-on-cpu") : Message("plan.no-remedy")}};
}

Finding describe_obstacle(const PackagePlan& plan, const Requests& requests,
                          const Snapshot& machine) {
    const Obstacle& obstacle = plan.obstacle.value();
    const MachineFacts site = facts_of(machine);
    const Strings conflict = texts_of(obstacle.conflict);
    Finding finding{.code = code_of(obstacle, site),
                    .severity = plan.device ? Severity::Warning : Severity::Error,
                    .subject = join(conflict, " ")};
    if (conflict.size() > 1) {
        finding.message = plan.device
                              ? Message("plan.not-together-on-gpu").with("requests", conflict)
                              : Message("plan.not-together").with("requests", conflict);
    } else {
        finding.message = plan.device ? Message("plan.not-on-gpu").with("request", conflict)
                                      : Message("plan.none-fits").with("request", conflict);
    }
    constexpr std::size_t most_reasons = 8;
    for (const auto& rejection : obstacle.rejections) {
        if (finding.evidence.size() < most_reasons) {
            finding.evidence.push_back(because(describe_rejection(rejection)));
        }
    }
    if (finding.evidence.empty()) {
        finding.evidence = {because(finding.code == Code::DriverMissing
                                        ? Message("plan.gpu-only")
                                        : Message("plan.no-such-release"))};
    }
    finding.fix = obstacle.alternative ? alternative_steps(*obstacle.alternative, requests, machine)
                                       : without_alternative(finding.code, plan.device.has_value());
    if (obstacle.alternative && !obstacle.alternative->wsl && has_left_system(obstacle) &&
        make_plan(requests, site.in_wsl()).device == Device::Cuda) {
        finding.fix.push_back({.text = Message("plan.use-wsl"), .alternative = true});
    }
    return finding;
}

bool has_product(const PackagePlan& plan, std::string_view id) {
    return std::ranges::any_of(plan.builds,
                               [&](const Build* build) { return build->product->id == id; });
}

Finding describe_assumption(const Build& build) {
    return {.code = Code::BuildUnconfirmed,
            .severity = Severity::Note,
            .subject = build.package,
            .message = Message("plan.assumed")
                           .with("package", build.package)
                           .with("version", build.version)
                           .with("like", build.like),
            .evidence = {because(Message("plan.tables-date").with("date", date_of_data()))},
            .fix = {{Message("plan.check-after")}}};
}

} // namespace

Findings plan_findings(const PackagePlan& plan, const Requests& requests, const Snapshot& machine) {
    Findings findings;
    if (plan.obstacle) {
        findings.push_back(describe_obstacle(plan, requests, machine));
    }
    for (const Build* build : plan.builds) {
        if (!build->like.empty()) {
            findings.push_back(describe_assumption(*build));
        } else if (build->unconfirmed) {
            findings.push_back(
                {.code = Code::BuildUnconfirmed,
                 .severity = plan.rests_on_a_guess ? Severity::Warning : Severity::Note,
                 .subject = build->package,
                 .message = Message("plan.unconfirmed").with("build", build->pin()),
                 .evidence = {because(Message("plan.no-source"))},
                 .fix = {{Message("plan.inspect-first")}}});
        }
    }
    if (requests.empty()) {
        findings.push_back({.code = Code::NothingChecked,
                            .severity = Severity::Note,
                            .message = Message("plan.nothing-known"),
                            .fix = {{Message("plan.name-framework")}}});
    }
    for (const auto& [ids, note] : rivalries()) {
        if (plan.device == Device::Cuda && std::ranges::all_of(ids, [&](const std::string& id) {
                return has_product(plan, id);
            })) {
            findings.push_back({.code = Code::PackageConflict,
                                .severity = Severity::Note,
                                .subject = join(ids, " "),
                                .message = note});
        }
    }
    return findings;
}

} // namespace cudoctor
