#include <algorithm>

#include "base/lists.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

void add(Findings& findings, std::optional<Finding> finding) {
    if (finding) {
        findings.push_back(std::move(*finding));
    }
}

Findings check_loading(const Snapshot& snapshot, const Framework& framework) {
    Findings findings = check_libraries_in_any_program(snapshot, framework);
    append(findings, check_import_order(snapshot, framework));
    return findings;
}

class Diagnosis {
public:
    explicit Diagnosis(const Snapshot& snapshot)
        : snapshot_(&snapshot), driver_(check_driver_state(snapshot)),
          findings_(check_package_conflicts(snapshot)) {
        append(findings_, check_companions(snapshot));
    }

    void judge(const Framework& framework) {
        for (auto& finding : findings_on(framework)) {
            finding.framework = framework.id;
            if (Finding* const root = cause_of(finding, framework)) {
                add_consequence(*root, std::move(finding));
            } else {
                findings_.push_back(std::move(finding));
            }
        }
    }

    Findings take() {
        add(findings_, std::move(driver_));
        return std::move(findings_);
    }

private:
    Findings findings_on(const Framework& framework) {
        // A build that cannot even start has to go, so nothing else about it matters.
        for (const auto check : {check_avx, check_wheel_tag}) {
            if (auto finding = check(*snapshot_, framework)) {
                return {std::move(*finding)};
            }
        }
        Findings findings;
        add(findings, check_cpu_only_build(*snapshot_, framework));
        auto architecture = check_gpu_architecture(*snapshot_, framework);
        auto old_driver = check_driver_version(*snapshot_, framework);
        if (architecture && architecture->severity == Severity::Error) {
            if (old_driver) {
                add_consequence(*architecture, std::move(*old_driver));
            }
            if (driver_ && gpus_are_obsolete(*snapshot_)) {
                add_consequence(*architecture, *std::exchange(driver_, std::nullopt));
            }
            return {std::move(*architecture)};
        }
        if (!architecture) {
            append(findings, check_library_architecture(*snapshot_, framework));
        }
        add(findings, std::move(architecture));
        add(findings, std::move(old_driver));
        append(findings, check_loading(*snapshot_, framework));
        return findings;
    }

    Finding* cause_of(const Finding& finding, const Framework& framework) {
        if (driver_ && is_driver_library(finding.subject)) {
            return &*driver_;
        }
        return find_first(findings_, [&](const Finding& other) {
            if (other.code == Code::PackageConflict) {
                return finding.code == Code::CpuOnlyBuild && other.subject == framework.package;
            }
            return other.code == Code::CompanionMismatch &&
                   component_of(finding.subject) != nullptr &&
                   framework.cuda_extra.request.starts_with(other.subject + "==");
        });
    }

    const Snapshot* snapshot_;
    std::optional<Finding> driver_;
    Findings findings_;
};

Finding note_unreadable(const UnreadableFile& file) {
    return {.code = Code::FileUnreadable,
            .severity = Severity::Note,
            .subject = file.path,
            .message = Message("file.unreadable")
                           .with("path", file.path)
                           .with("reason", Message::of("file-error", file.reason))};
}

Findings finish(const Snapshot& snapshot, Findings findings) {
    for (const auto& file : snapshot.unreadable) {
        findings.push_back(note_unreadable(file));
    }
    sort_by_depth(findings);
    return findings;
}

} // namespace

void sort_by_depth(Findings& findings) {
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::pair(finding.severity, finding.code);
    });
}

bool has_error(const Findings& findings) {
    return std::ranges::count(findings, Severity::Error, &Finding::severity) > 0;
}

void add_consequence(Finding& root, Finding consequence) {
    consequence.fix.clear();
    root.severity = std::min(root.severity, consequence.severity);
    root.consequences.push_back(std::move(consequence));
}

bool gpus_are_obsolete(const Snapshot& snapshot) {
    const Version oldest = minimum_capability_of_cudnn({7, 0});
    const auto gpus = gpus_in_use(snapshot);
    return !gpus.empty() && std::ranges::all_of(gpus, [&](const Gpu* gpu) {
        return !gpu->capabilities.empty() && gpu->capabilities.back() < oldest;
    });
}

Severity severity_of_gpu_loss(const Snapshot& snapshot) {
    const bool wanted = snapshot.frameworks.empty() || snapshot.has_cuda_build();
    return wanted ? Severity::Error : Severity::Warning;
}

Findings diagnose(const Snapshot& snapshot) {
    Diagnosis diagnosis(snapshot);
    auto bitness = check_python_bitness(snapshot);
    if (!bitness) { // With the wrong Python, every file of a framework would be a finding.
        for (const auto& framework : snapshot.frameworks) {
            diagnosis.judge(framework);
        }
    }
    Findings findings = diagnosis.take();
    add(findings, std::move(bitness));
    append(findings, check_lost_files(snapshot, findings));
    for (const auto check : {check_gpu_visibility, check_gpu_memory, check_openmp, check_page_file,
                             check_model_folder, check_unfinished_change}) {
        add(findings, check(snapshot));
    }
    append(findings, check_compiling(snapshot));
    append(findings, check_python_choice(snapshot));
    append(findings, check_variables(snapshot));
    protect_packages(snapshot, findings);
    name_startup_hook(snapshot, findings);
    sort_by_depth(findings); // A failed step hangs under the deepest cause that explains it.
    add_deep_results(snapshot, findings);
    return finish(snapshot, std::move(findings));
}

Findings diagnose_target(const Snapshot& snapshot) {
    Findings findings = diagnose(snapshot);
    append(findings, check_coverage(snapshot, findings));
    add_unclear_activation(snapshot, findings);
    sort_by_depth(findings);
    return findings;
}

Findings diagnose_libraries(const Snapshot& snapshot) {
    Findings findings;
    for (const auto& framework : snapshot.frameworks) {
        append(findings, check_loading(snapshot, framework));
    }
    return finish(snapshot, std::move(findings));
}

} // namespace cudoctor
