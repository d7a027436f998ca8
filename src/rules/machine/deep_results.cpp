// Reports the results of --deep. A failure that a finding predicted becomes its consequence.
#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/machine/driver_errors.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

bool concerns_the_gpu(Code code) {
    return code <= Code::GpuNotVisible && code != Code::CpuLacksAvx;
}

/// A package's import fails with that of any framework that it imports.
bool explains_package(const Finding& finding, const DeepStep& step) {
    return finding.severity == Severity::Error &&
           (finding.subject == step.consumer || contains(finding.packages, step.consumer) ||
            (finding.packages.empty() && traits_of(finding.code).stops_loading));
}

bool explains(const Snapshot& snapshot, const Finding& finding, const DeepStep& step) {
    if (step.kind == DeepStepKind::Import && step.subject == step.consumer) {
        return finding.code != Code::RunFailed && explains_package(finding, step);
    }
    const bool needs_gpu =
        step.kind == DeepStepKind::Kernel || step.kind == DeepStepKind::Convolution;
    if (finding.severity == Severity::Note || finding.code == Code::RunFailed ||
        (!finding.consumer.empty() && !step.consumer.empty() &&
         finding.consumer != step.consumer)) {
        return false;
    }
    if (finding.code == Code::GpuOutOfMemory) { // With a busy GPU, the steps ran on a free one.
        return needs_gpu && finding.message.id() != "gpu.busy";
    }
    const Consumer* const consumer = snapshot.consumer(step.consumer);
    if (consumer == nullptr) {
        return finding.severity == Severity::Error && concerns_the_gpu(finding.code);
    }
    if (!finding.packages.empty() && finding.consumer.empty() &&
        !contains(finding.packages, consumer->package)) {
        return false;
    }
    const LibraryUse* const use = consumer->library(finding.subject, snapshot.paths());
    if (use != nullptr && step.kind == DeepStepKind::Import && use->feature != Feature::Import) {
        return false;
    }
    // A warning about a missing essential library counts too: the step did not follow its advice.
    if (use != nullptr && is_essential(use->feature) && use->chosen() == nullptr) {
        return true;
    }
    return finding.severity == Severity::Error && (needs_gpu || !concerns_the_gpu(finding.code));
}

Finding describe_failure(const DeepStep& step) {
    Finding finding{
        .code = step.kind == DeepStepKind::Kernel ? Code::DriverFailed : Code::RunFailed,
        .subject = step.subject,
        .message = Message("deep.went-wrong")
                       .with("step", describe_step(step))
                       .with("outcome", describe_outcome(step)),
        .fix = {{step.kind == DeepStepKind::Kernel ? Message("fix.restart-then-reinstall")
                                                   : Message("fix.follow-the-error")}},
        .consumer = step.consumer};
    finding.evidence = {because(Message("deep.last-stage").with("stage", step.stage))};
    for (const auto& line : split_lines(step.detail)) {
        finding.evidence.push_back(found(Message::verbatim(line)));
    }
    if (step.outcome == DeepOutcome::TimedOut) { // PTX compilation or a cold disk may be the cause.
        finding.severity = Severity::Warning;
        finding.fix = {{Message("fix.longer-deep-limit")}};
    } else if (step.outcome == DeepOutcome::WrongResult) {
        finding.code = Code::OutputMismatch;
        finding.fix = {{step.kind == DeepStepKind::Kernel ? Message("fix.suspect-the-card")
                                                          : Message("fix.matching-libraries")}};
    }
    return finding;
}

Finding describe_mismatch(const PredictionMismatch& mismatch) {
    const auto or_nothing = [](const std::string& text) {
        return text.empty() ? Message("summary.none") : Message::verbatim(text);
    };
    return {
        .code = Code::PredictionDiffers,
        .severity = Severity::Note,
        .subject = mismatch.name,
        .message = Message("deep.differs").with("name", mismatch.name),
        .evidence = {found(Message("deep.predicted").with("value", or_nothing(mismatch.predicted))),
                     found(Message("deep.real").with("value", or_nothing(mismatch.real)))}};
}

/// On a shared server some GPUs are always busy. That matters only for the first one.
std::optional<Finding> check_busy_gpus(const Snapshot& snapshot) {
    if (snapshot.deep.empty() || !snapshot.deep.front().met_busy_gpu()) {
        return std::nullopt;
    }
    const DeepStep& first = snapshot.deep.front();
    Finding finding{.code = Code::GpuOutOfMemory,
                    .severity = Severity::Warning,
                    .subject = first.subject,
                    .message = Message("gpu.busy").with("gpu", first.subject),
                    .evidence = {found(Message::verbatim(name_cuda_error(first.code)))},
                    .fix = {{Message("fix.free-gpu"), Manual{{"nvidia-smi"}}}}};
    const DeepStep* const free = find_first(snapshot.deep, [](const DeepStep& step) {
        return step.kind == DeepStepKind::Kernel && step.outcome == DeepOutcome::Passed;
    });
    if (free != nullptr) { // The steps begin with one kernel for each GPU, in CUDA's order.
        const auto number = static_cast<std::size_t>(free - snapshot.deep.data());
        finding.fix = {{Message("fix.use-free-gpu"),
                        ChangeVariable{ChangeVariable::How::Set, visible_devices,
                                       snapshot.system.name_of_visible_gpu(number)}}};
    }
    return finding;
}

} // namespace

void add_deep_results(const Snapshot& snapshot, Findings& findings) {
    if (std::ranges::count(findings, Code::GpuOutOfMemory, &Finding::code) == 0) {
        add(findings, check_busy_gpus(snapshot));
    }
    Strings surprising;
    for (const auto& step : snapshot.deep) {
        for (const auto& mismatch : step.mismatches) {
            if (!contains(surprising, mismatch.name)) {
                surprising.push_back(mismatch.name);
                findings.push_back(describe_mismatch(mismatch));
            }
        }
        if (!step.went_wrong()) {
            continue;
        }
        Finding failure = describe_failure(step);
        if (Finding* const root = find_first(
                findings, [&](const Finding& f) { return explains(snapshot, f, step); })) {
            failure.severity = root->severity;
            add_consequence(*root, std::move(failure));
        } else {
            findings.push_back(std::move(failure));
        }
    }
}

} // namespace cudoctor
