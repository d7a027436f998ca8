// Checks that a project or a bundle is intact, and that a machine can run it.
#include <algorithm>

#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "fit/gpu.hpp"
#include "model/describe.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/files/rules.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

Finding report_fault(const BundleFault& fault, const std::string& folder) {
    const std::string& path = fault.file.path;
    if (fault.lacks_execute_bit) {
        return {.code = Code::ArchiveCorrupt,
                .subject = path,
                .message = Message("bundle.not-executable").with("path", path),
                .evidence = {because(Message("bundle.zip-loses-modes"))},
                .fix = {{Message("bundle.fix-execute-bit"),
                         Manual{{"chmod", "+x", Paths(Os::Linux).join(folder, path)}}}}};
    }
    Finding finding{.code = Code::ArchiveCorrupt,
                    .subject = path,
                    .message = Message("bundle.altered").with("path", path),
                    .evidence = {needs(Message("bundle.recorded")
                                           .with("size", static_cast<std::int64_t>(fault.file.size))
                                           .with("hash", fault.file.sha256))},
                    .fix = {{Message("bundle.fix-copy-again")}}};
    if (fault.error == FileError::Missing) {
        const bool library = fault.file.role == BundledFile::Role::Library;
        finding.code = library ? Code::LibraryMissing : Code::PackageIncomplete;
        finding.message = Message("bundle.lost").with("path", path);
    } else if (fault.error) {
        finding.message = unreadable(path, *fault.error);
    }
    if (!fault.file.link.empty()) {
        finding.evidence.push_back(
            because(Message("bundle.was-link").with("target", fault.file.link)));
    }
    return finding;
}

std::string title_of(const Deployment& deployment) {
    return deployment.manifest ? deployment.manifest->start : release_title(deployment.paddle);
}

std::size_t gpu_number_of(const Deployment& deployment) {
    return static_cast<std::size_t>(deployment.values() != nullptr ? deployment.values()->gpu : 0);
}

void check_system(const Deployment& deployment, const System& system, Findings& findings) {
    const Requirements& needs = deployment.needs.value();
    const std::string title = title_of(deployment);
    if (auto finding = check_platform(system, needs, title, deployment.manifest.has_value())) {
        finding->fix = deployment.sdk ? other_build_fix(*deployment.sdk)
                                      : Fix{{Message("inspect.fix-other").with("name", title)}};
        // A project may never load the one library of its SDK that needs the newer glibc.
        if (finding->code == Code::SystemRuntimeTooOld && deployment.sdk) {
            finding->severity = Severity::Warning;
        }
        findings.push_back(std::move(*finding));
    }
    add(findings, check_avx(system, needs, title, Message("inspect.fix-no-avx")));
}

/// If CUDA works, a driver warning (on NVML, for example) does not affect the program.
std::optional<Finding> check_driver_present(const Machine& site) {
    // The deployed program is this snapshot's only consumer.
    const Snapshot snapshot{site, {.consumers = {{.device = Device::Cuda}}}};
    auto finding = check_driver_state(snapshot);
    if (finding && finding->severity != Severity::Error &&
        site.driver.cuda.outcome == ProbeOutcome::Answered && !site.gpus.empty()) {
        finding.reset();
    }
    const Findings hidden = finding ? Findings() : check_gpu_visibility(snapshot);
    return hidden.empty() ? finding : hidden.front();
}

void offer_other_gpu(const Deployment& deployment, const std::vector<const Gpu*>& gpus,
                     Finding& finding) {
    finding.fix = {{Message("bundle.fix-other-build")}};
    const auto other = std::ranges::find_if(gpus, [&](const Gpu* gpu) {
        return !gpu->capabilities.empty() && !judge_gpu(deployment.needs.value(), *gpu).fails();
    });
    if (finding.severity == Severity::Error && other != gpus.end()) {
        finding.fix = {{Message("bundle.fix-other-gpu")
                            .with("number", other - gpus.begin())
                            .with("gpu", (*other)->name)}};
        // Without settings, it is unknown which GPU the program uses.
        finding.severity = deployment.settings ? Severity::Error : Severity::Warning;
    }
}

/// Predicts the result of the program's own start-up check. A GPU that is absent is an error.
Findings check_gpu(const Deployment& deployment, const Machine& site) {
    if (auto absent = check_driver_present(site)) {
        // The general rule only warns about a missing GPU, but this program needs one.
        if (absent->code == Code::DriverMissing && absent->severity != Severity::Error &&
            site.gpus.empty()) {
            absent->fix = {{Message("bundle.fix-needs-gpu")}};
        }
        absent->severity = Severity::Error;
        return {std::move(*absent)};
    }
    const auto gpus = site.gpus_in_use();
    const std::size_t number = gpu_number_of(deployment);
    if (number >= gpus.size()) {
        return {
            {.code = Code::GpuNotVisible,
             .subject = std::to_string(number),
             .message =
                 Message("settings.no-such-gpu").with("number", static_cast<std::int64_t>(number)),
             .evidence = {found(Message("settings.gpu-count").with("count", std::ssize(gpus)))},
             .fix = {{Message("settings.fix-gpu-number")}}}};
    }
    Machine chosen = site;
    chosen.gpus = {*gpus[number]};
    auto unfit = check_gpu_architecture(chosen, deployment.needs.value(), title_of(deployment));
    auto driver = check_driver_version(chosen, deployment.needs.value(), title_of(deployment));
    if (unfit) {
        offer_other_gpu(deployment, gpus, *unfit);
    }
    if (driver && driver->fix.empty()) {
        driver->fix = {{Message("bundle.fix-other-build")}};
    }
    return combine_gpu_and_driver(std::move(unfit), std::move(driver));
}

void soften(Finding& finding) {
    finding.severity = std::max(finding.severity, Severity::Warning);
    std::ranges::for_each(finding.consequences, soften);
}

SiteVerdict settled(SiteVerdict verdict) {
    sort_by_depth(verdict.findings);
    verdict.runs_on = has_error(verdict.findings) ? RunsOn::Fails : verdict.runs_on;
    return verdict;
}

} // namespace

Findings check_deployment(const Deployment& deployment) {
    Findings findings;
    for (const auto& fault : deployment.faults) {
        findings.push_back(report_fault(fault, deployment.folder));
    }
    if (deployment.sdk) {
        append(findings, check_file_itself(*deployment.sdk));
    } else if (!deployment.manifest) {
        findings.push_back({.code = Code::SettingsInvalid,
                            .subject = sdk_note_name,
                            .message = Message("settings.no-sdk").with("path", deployment.sdk_path),
                            .evidence = {needs(Message("new.sdk-layout"))},
                            .fix = {{Message("settings.fix-sdk-note")}}});
    }
    // In a damaged bundle, the settings check would report the lost model a second time.
    if (deployment.settings && deployment.faults.empty()) {
        append(findings,
               check_settings(*deployment.settings, deployment.paddle,
                              deployment.needs ? deployment.needs->os.value() : Os::Linux));
    }
    return findings;
}

SiteVerdict judge_site(const Deployment& deployment, const Machine& site, Findings others) {
    SiteVerdict verdict{std::move(others), RunsOn::Cpu};
    Findings& findings = verdict.findings;
    if (const auto& needs = deployment.needs) {
        const bool same_system = site.system.os == needs->os;
        check_system(deployment, site.system, findings);
        const app::Settings* const values = deployment.values();
        const bool wants_gpu =
            same_system && needs->uses_gpu && (values == nullptr || values->device == "gpu");
        Findings lacks = wants_gpu || (same_system && needs->imports_driver)
                             ? check_gpu(deployment, site)
                             : Findings();
        const bool cannot_start =
            needs->imports_driver && !lacks.empty() && lacks.front().code == Code::DriverMissing;
        if (wants_gpu && !has_error(lacks)) {
            verdict.runs_on = RunsOn::Gpu;
            const Gpu& gpu = *site.gpus_in_use().at(gpu_number_of(deployment));
            append(lacks, values != nullptr ? check_settings_on_gpu(*deployment.settings, gpu)
                                            : Findings());
        } else if (!wants_gpu && !cannot_start) {
            lacks.clear();
        } else if (values != nullptr && values->fall_back_to_cpu && !cannot_start) {
            std::ranges::for_each(lacks, soften);
            lacks.front().evidence.push_back(because(Message("settings.falls-back")));
        }
        append(findings, std::move(lacks));
    }
    return settled(std::move(verdict));
}

SiteVerdict judge_here(const Deployment& deployment, const Snapshot& here, Findings others) {
    SiteVerdict verdict = judge_site(deployment, here, std::move(others));
    add_deep_results(here, verdict.findings);
    return settled(std::move(verdict));
}

} // namespace cudoctor
