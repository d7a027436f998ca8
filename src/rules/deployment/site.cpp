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

class SiteCheck {
public:
    SiteCheck(const Deployment& deployment, const Machine& site)
        : deployment_(&deployment), needs_(&deployment.needs.value()),
          site_{site, {.consumers = {{.device = Device::Cuda}}}},
          title_(deployment.manifest ? deployment.manifest->start
                                     : release_title(deployment.paddle)) {}

    Findings check_system() const {
        Findings findings;
        if (auto finding =
                check_platform(site_.system, *needs_, title_, deployment_->manifest.has_value())) {
            finding->fix = deployment_->sdk
                               ? other_build_fix(*deployment_->sdk)
                               : Fix{{Message("inspect.fix-other").with("name", title_)}};
            // A project may never load the one library of its SDK that needs the newer glibc.
            if (finding->code == Code::SystemRuntimeTooOld && deployment_->sdk) {
                finding->severity = Severity::Warning;
            }
            findings.push_back(std::move(*finding));
        }
        add(findings, check_avx(site_.system, *needs_, title_, Message("inspect.fix-no-avx")));
        return findings;
    }

    /// If CUDA works, a driver warning (on NVML, for example) does not affect the program.
    std::optional<Finding> check_driver_present() const {
        auto finding = check_driver_state(site_);
        if (finding && finding->severity != Severity::Error &&
            site_.driver.cuda.outcome == ProbeOutcome::Answered && !site_.gpus.empty()) {
            finding.reset();
        }
        const Findings hidden = finding ? Findings() : check_gpu_visibility(site_);
        return hidden.empty() ? finding : hidden.front();
    }

    /// Predicts the result of the program's own start-up check.
    Findings check_gpu() {
        if (auto absent = check_driver_present()) {
            // The general rule only warns about a missing GPU, but this program needs one.
            if (absent->code == Code::DriverMissing && absent->severity != Severity::Error &&
                site_.gpus.empty()) {
                absent->fix = {{Message("bundle.fix-needs-gpu")}};
            }
            absent->severity = Severity::Error;
            return {std::move(*absent)};
        }
        const auto gpus = site_.gpus_in_use();
        const app::Settings* const values = deployment_->values();
        const auto number = static_cast<std::size_t>(values != nullptr ? values->gpu : 0);
        if (number >= gpus.size()) {
            return {
                {.code = Code::GpuNotVisible,
                 .subject = std::to_string(number),
                 .message = Message("settings.no-such-gpu")
                                .with("number", static_cast<std::int64_t>(number)),
                 .evidence = {found(Message("settings.gpu-count").with("count", std::ssize(gpus)))},
                 .fix = {{Message("settings.fix-gpu-number")}}}};
        }
        gpu_ = gpus[number];
        Machine chosen = site_;
        chosen.gpus = {*gpu_};
        auto unfit = check_gpu_architecture(chosen, *needs_, title_);
        auto driver = check_driver_version(chosen, *needs_, title_);
        if (unfit) {
            offer_other_gpu(gpus, *unfit);
        }
        if (driver && driver->fix.empty()) {
            driver->fix = {{Message("bundle.fix-other-build")}};
        }
        return combine_gpu_and_driver(std::move(unfit), std::move(driver));
    }

    const Gpu* gpu() const { return gpu_; }

private:
    void offer_other_gpu(const std::vector<const Gpu*>& gpus, Finding& finding) const {
        finding.fix = {{Message("bundle.fix-other-build")}};
        const auto other = std::ranges::find_if(gpus, [&](const Gpu* gpu) {
            return !gpu->capabilities.empty() && !judge_gpu(*needs_, *gpu).fails();
        });
        if (finding.severity == Severity::Error && other != gpus.end()) {
            finding.fix = {{Message("bundle.fix-other-gpu")
                                .with("number", other - gpus.begin())
                                .with("gpu", (*other)->name)}};
            // Without settings, it is unknown which GPU the program uses.
            finding.severity = deployment_->settings ? Severity::Error : Severity::Warning;
        }
    }

    const Deployment* deployment_;
    const Requirements* needs_;
    Snapshot site_; ///< The deployed program is this snapshot's only consumer.
    std::string title_;
    const Gpu* gpu_ = nullptr;
};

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
        SiteCheck check(deployment, site);
        append(findings, check.check_system());
        const app::Settings* const values = deployment.values();
        const bool wants_gpu =
            same_system && needs->uses_gpu && (values == nullptr || values->device == "gpu");
        Findings lacks =
            wants_gpu || (same_system && needs->imports_driver) ? check.check_gpu() : Findings();
        const bool cannot_start =
            needs->imports_driver && !lacks.empty() && lacks.front().code == Code::DriverMissing;
        if (wants_gpu && !has_error(lacks)) {
            verdict.runs_on = RunsOn::Gpu;
            append(lacks, values != nullptr
                              ? check_settings_on_gpu(*deployment.settings, *check.gpu())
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
