#include "rules/machine/driver_errors.hpp"

#include <algorithm>

#include "model/describe.hpp"
#include "model/known_symptoms.hpp"
#include "tables/gpus.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view cuda_family = "cuda-driver";

void describe_hang(const Snapshot& snapshot, const Probe& probe, Finding& finding) {
    const int seconds = snapshot.driver.time_limit_seconds;
    finding.message = Message("driver.hangs");
    finding.evidence = {because(Message("driver.timed-out")
                                    .with("step", probe.step)
                                    .with("name", finding.subject)
                                    .with("seconds", seconds))};
    const std::int64_t gpus =
        std::max(std::ssize(snapshot.gpus),
                 std::ranges::count(snapshot.adapters, nvidia_vendor_id, &Adapter::vendor));
    if (gpus < 2 || snapshot.system.os != Os::Linux) {
        finding.fix.push_back({.text = Message("fix.longer-time-limit"), .alternative = true});
        return;
    }
    finding.fix = {{Message("fix.persistence-mode"), Manual{{"sudo", "nvidia-smi", "-pm", "1"}}},
                   {Message("fix.longer-time-limit")}};
    if (seconds < gpus * seconds_to_start_gpu) {
        finding.severity = Severity::Warning;
        finding.message = Message("driver.slow").with("count", gpus);
    } else {
        finding.fix.push_back({.text = Message("fix.restart-then-reinstall"), .alternative = true});
    }
}

/// Takes the cause and the cure from what `explain` knows about the same error in a log.
void describe_cuda_error(const Snapshot& snapshot, std::int64_t code, Finding& finding) {
    constexpr std::int64_t unknown_error = 999;
    const KnownStatus* const status = find_status(cuda_family, code);
    const KnownSymptom* known = status != nullptr ? status->symptom : nullptr;
    // A log's error 999 may come from any call, but this one came from CUDA's start.
    known = code == unknown_error ? find_symptom("driver-call-failed") : known;
    if (known == nullptr || known->code != Code::DriverFailed) {
        return;
    }
    const Symptom symptom = known->make();
    finding.message = symptom.message;
    finding.fix.clear();
    if (snapshot.system.container) {
        finding.fix.push_back({Message("fix.on-the-host")});
    }
    const Os os = snapshot.system.wsl ? Os::Windows : snapshot.system.os; // It has the driver.
    for (const auto& step : symptom.advice) {
        if (step.os.value_or(os) == os) {
            finding.fix.push_back({step.text, Manual{step.run}, step.alternative});
        }
    }
}

} // namespace

Severity severity_of_gpu_loss(const Snapshot& snapshot) {
    const bool wanted = snapshot.consumers.empty() || snapshot.has_cuda_build();
    return wanted ? Severity::Error : Severity::Warning;
}

std::string cuda_library(const Snapshot& snapshot) {
    return snapshot.system.os == Os::Windows ? "nvcuda.dll" : "libcuda.so.1";
}

Evidence describe_failure(const Probe& probe) {
    return because(Message("driver.returned")
                       .with("step", probe.step)
                       .with("path", probe.path)
                       .with("code", probe.step.starts_with("cu") ? name_cuda_error(probe.code)
                                                                  : std::to_string(probe.code)));
}

std::string name_cuda_error(std::int64_t code) {
    const KnownStatus* const known = find_status(cuda_family, code);
    return std::to_string(code) + (known != nullptr ? " (" + known->status.name + ")" : "");
}

Finding broken_driver(const Snapshot& snapshot, const Probe& probe) {
    const bool cuda_works = snapshot.driver.cuda.outcome == ProbeOutcome::Answered;
    Finding finding{.code = Code::DriverFailed,
                    .severity = cuda_works ? Severity::Warning : severity_of_gpu_loss(snapshot),
                    .subject = probe.path.empty() ? cuda_library(snapshot)
                                                  : snapshot.paths().name(probe.path),
                    .message = Message("driver.fails"),
                    .fix = {{Message("fix.restart-then-reinstall")}}};
    if (probe.outcome == ProbeOutcome::TimedOut) {
        describe_hang(snapshot, probe, finding);
    } else if (probe.outcome == ProbeOutcome::Crashed) {
        finding.message = Message("driver.crashes");
        finding.evidence = {because(Message("driver.crashed")
                                        .with("step", probe.step)
                                        .with("name", finding.subject)
                                        .with("code", describe_status(probe.code)))};
    } else {
        finding.evidence = {describe_failure(probe)};
        describe_cuda_error(snapshot, probe.code, finding);
    }
    if (cuda_works) {
        finding.evidence.push_back(because(Message("driver.cuda-works")));
    }
    return finding;
}

} // namespace cudoctor
