#include <algorithm>

#include "base/lists.hpp"
#include "fit/gpu.hpp"
#include "fit/requirements.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

Findings check_loading(const Snapshot& snapshot, const Consumer& consumer) {
    Findings findings = check_libraries_in_any_program(snapshot, consumer);
    append(findings, check_import_order(snapshot, consumer));
    return findings;
}

class Diagnosis {
public:
    explicit Diagnosis(const Snapshot& snapshot)
        : snapshot_(&snapshot), driver_(check_driver_state(snapshot)),
          findings_(check_package_conflicts(snapshot)) {
        append(findings_, check_companions(snapshot));
    }

    void judge(const Consumer& consumer) {
        for (auto& finding : findings_on(consumer)) {
            finding.consumer = consumer.id;
            if (Finding* const root = cause_of(finding, consumer)) {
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
    Findings findings_on(const Consumer& consumer) {
        // A build that cannot even start must be replaced, so its other faults do not matter.
        for (const auto check : {check_processor, check_wheel_tag}) {
            if (auto finding = check(*snapshot_, consumer)) {
                return {std::move(*finding)};
            }
        }
        Findings findings = check_gpu_and_driver(*snapshot_, consumer);
        const bool gpu_misfits = !findings.empty() && findings.front().layer() == Layer::Gpu;
        if (gpu_misfits && findings.front().severity == Severity::Error) {
            if (driver_ && gpus_are_obsolete(*snapshot_)) {
                add_consequence(findings.front(), *std::exchange(driver_, std::nullopt));
            }
            return findings;
        }
        add(findings, check_cpu_only_build(*snapshot_, consumer));
        if (!gpu_misfits) {
            append(findings, check_library_architecture(*snapshot_, consumer));
        }
        append(findings, check_loading(*snapshot_, consumer));
        return findings;
    }

    Finding* cause_of(const Finding& finding, const Consumer& consumer) {
        if (driver_ && is_driver_library(finding.subject)) {
            return &*driver_;
        }
        return find_first(findings_, [&](const Finding& other) {
            if (other.code == Code::PackageConflict) {
                return finding.code == Code::CpuOnlyBuild && other.subject == consumer.package;
            }
            return other.code == Code::CompanionMismatch &&
                   component_of(finding.subject) != nullptr &&
                   consumer.cuda_extra.request.starts_with(other.subject + "==");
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

void add_consequence(Finding& root, Finding consequence) {
    consequence.fix.clear();
    root.severity = std::min(root.severity, consequence.severity);
    root.consequences.push_back(std::move(consequence));
}

bool gpus_are_obsolete(const Machine& machine) {
    return all_gpus_below(machine, oldest_usable_capability());
}

Severity severity_of_gpu_loss(const Snapshot& snapshot) {
    const bool wanted = snapshot.consumers.empty() || snapshot.has_cuda_build();
    return wanted ? Severity::Error : Severity::Warning;
}

Findings diagnose(const Snapshot& snapshot) {
    Diagnosis diagnosis(snapshot);
    auto bitness = check_python_bitness(snapshot);
    if (!bitness) { // With the wrong Python, every file of a framework would be a finding.
        for (const auto& consumer : snapshot.consumers) {
            diagnosis.judge(consumer);
        }
    }
    Findings findings = diagnosis.take();
    add(findings, std::move(bitness));
    append(findings, check_lost_files(snapshot, findings));
#define CUDOCTOR_RUN_RULE(rule) append(findings, rule(snapshot));
    CUDOCTOR_CODES(CUDOCTOR_SKIP, CUDOCTOR_RUN_RULE)
    protect_packages(snapshot, findings);
    name_startup_hook(snapshot, findings);
    sort_by_depth(findings); // This order puts a failed step under its deepest cause.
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
    for (const auto& consumer : snapshot.consumers) {
        append(findings, check_loading(snapshot, consumer));
    }
    return finish(snapshot, std::move(findings));
}

} // namespace cudoctor
