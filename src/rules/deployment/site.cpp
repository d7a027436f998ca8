// Whether a project or a bundle is whole, and whether a machine runs it.
#include <algorithm>

#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "model/describe.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"
#include "solver/fit.hpp"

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
                         RunProgram{{"chmod", "+x", Paths(Os::Linux).join(folder, path)}}}}};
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
    SiteCheck(const Deployment& deployment, MachineNeeds needs, Snapshot site)
        : deployment_(&deployment), needs_(std::move(needs)), site_(std::move(site)),
          title_(deployment.manifest ? deployment.manifest->start
                                     : release_title(deployment.paddle)) {
        // What else the site has installed is no concern of this program's.
        site_.python.reset();
        site_.frameworks = {{.id = FrameworkId::Native,
                             .title = title_,
                             .device = Device::Cuda,
                             .cuda = needs_.cuda}};
    }

    Findings check_platform() const {
        return check_file_platform(
            {.name = title_,
             .kind = deployment_->manifest ? FileKind::Program : FileKind::Sdk,
             .build = {.os = needs_.os,
                       .architecture = needs_.architecture,
                       .device = needs_.uses_gpu ? Device::Cuda : Device::Cpu,
                       .glibc = needs_.glibc,
                       .avx = needs_.avx}},
            site_);
    }

    /// A warning beside a CUDA that works, such as on NVML, does not concern the program.
    std::optional<Finding> check_driver_present() const {
        auto finding = check_driver_state(site_);
        if (finding && finding->severity != Severity::Error &&
            site_.driver.cuda.outcome == ProbeOutcome::Answered && !site_.gpus.empty()) {
            finding.reset();
        }
        return finding ? finding : check_gpu_visibility(site_);
    }

    /// What the start-up check will find.
    Findings check_gpu() {
        if (auto absent = check_driver_present()) {
            // With no card it is only a warning elsewhere, whose fix is to do nothing.
            if (absent->code == Code::DriverMissing && absent->severity != Severity::Error &&
                site_.gpus.empty()) {
                absent->fix = {{Message("bundle.fix-needs-gpu")}};
            }
            absent->severity = Severity::Error;
            return {std::move(*absent)};
        }
        const auto gpus = gpus_in_use(site_);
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
        const GpuRange* const range = best_range(*gpu_);
        if (range == nullptr && !gpu_->capabilities.empty()) {
            return {report_unfit(gpus)};
        }
        return check_driver_and_ptx(range != nullptr && range->ptx);
    }

    const Gpu* gpu() const { return gpu_; }

private:
    /// A GPU that may be one of several chips gets the benefit of the doubt.
    const GpuRange* best_range(const Gpu& gpu) const {
        const GpuRange* best = nullptr;
        for (const auto& capability : gpu.capabilities) {
            const GpuRange* const range = range_holding(needs_.gpus, capability);
            best = range != nullptr && (best == nullptr || best->ptx) ? range : best;
        }
        return best;
    }

    Finding report_unfit(const std::vector<const Gpu*>& gpus) const {
        const bool too_old =
            !needs_.gpus.empty() && needs_.gpus.back().from > gpu_->capabilities.back();
        Finding finding{
            .code = too_old ? Code::GpuTooOld : Code::GpuTooNew,
            .subject = gpu_->name,
            .message = Message("inspect.no-code").with("name", title_).with("gpu", gpu_->name),
            .evidence = {found(describe_gpu(*gpu_)), needs(describe_ranges(needs_.gpus))},
            .fix = {{Message("bundle.fix-other-build")}}};
        for (std::size_t number = 0; number < gpus.size(); ++number) {
            if (best_range(*gpus[number]) != nullptr) {
                finding.fix = {{Message("bundle.fix-other-gpu")
                                    .with("number", static_cast<std::int64_t>(number))
                                    .with("gpu", gpus[number]->name)}};
                // Without settings, we do not know which GPU the program takes.
                finding.severity = deployment_->settings ? Severity::Error : Severity::Warning;
                break;
            }
        }
        return finding;
    }

    Findings check_driver_and_ptx(bool by_ptx) {
        Framework program = site_.frameworks.front();
        if (by_ptx) {
            program.targets = {{.is_ptx = true}};
        }
        if (auto old = check_driver_version(site_, program)) {
            return {std::move(*old)};
        }
        if (!by_ptx) {
            return {};
        }
        return {
            {.code = Code::GpuTooNew,
             .severity = Severity::Warning,
             .subject = gpu_->name,
             .message = Message("gpu.only-ptx").with("gpu", gpu_->name).with("framework", title_),
             .evidence = {found(describe_gpu(*gpu_)), needs(describe_ranges(needs_.gpus))},
             .fix = {{Message("bundle.fix-other-build")}}}};
    }

    const Deployment* deployment_;
    MachineNeeds needs_;
    Snapshot site_;
    std::string title_;
    const Gpu* gpu_ = nullptr;
};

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
    // Of a damaged bundle, the settings would name the same lost model again.
    if (deployment.settings && deployment.faults.empty()) {
        append(findings, check_settings(*deployment.settings, deployment.paddle,
                                        needs_of(deployment).value_or(MachineNeeds()).os));
    }
    return findings;
}

SiteVerdict judge_site(const Deployment& deployment, Snapshot site, Findings others) {
    SiteVerdict verdict{std::move(others), RunsOn::Cpu};
    Findings& findings = verdict.findings;
    if (const auto needs = needs_of(deployment)) {
        const bool same_system = site.system.os == needs->os;
        SiteCheck check(deployment, *needs, std::move(site));
        append(findings, check.check_platform());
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
            lacks.front().severity = Severity::Warning;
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
