#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

constexpr std::int64_t cuda_stub_library = 34;
constexpr std::int64_t cuda_no_device = 100;
constexpr std::int64_t cuda_driver_mismatch = 803;
constexpr std::int64_t cuda_compat_unsupported = 804;
constexpr std::int64_t nvml_version_mismatch = 18;

bool failed_with(const Probe& probe, std::int64_t code) {
    return probe.outcome == ProbeOutcome::Failed && probe.code == code;
}

/// Losing the GPU is an error, unless the snapshot has consumers and none is a CUDA build.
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
                       .with("code", probe.code));
}

Evidence describe_absence(const Snapshot& snapshot) {
    const std::string& detail = snapshot.driver.cuda.detail;
    return because(detail.empty()
                       ? Message("driver.no-library").with("name", cuda_library(snapshot))
                       : Message("driver.not-loaded").with("detail", detail));
}

Finding broken_driver(const Snapshot& snapshot, const Probe& probe) {
    const Driver& driver = snapshot.driver;
    const bool cuda_works = driver.cuda.outcome == ProbeOutcome::Answered;
    Finding finding{.code = Code::DriverFailed,
                    .severity = cuda_works ? Severity::Warning : severity_of_gpu_loss(snapshot),
                    .subject = probe.path.empty() ? cuda_library(snapshot)
                                                  : snapshot.paths().name(probe.path),
                    .fix = {{Message("fix.restart-then-reinstall")}}};
    if (probe.outcome == ProbeOutcome::TimedOut) {
        finding.message = Message("driver.hangs");
        finding.evidence = {because(Message("driver.timed-out")
                                        .with("step", probe.step)
                                        .with("name", finding.subject)
                                        .with("seconds", driver.time_limit_seconds))};
        finding.fix.push_back({.text = Message("fix.longer-time-limit"), .alternative = true});
    } else if (probe.outcome == ProbeOutcome::Crashed) {
        finding.message = Message("driver.crashes");
        finding.evidence = {because(Message("driver.crashed")
                                        .with("step", probe.step)
                                        .with("name", finding.subject)
                                        .with("code", describe_status(probe.code)))};
    } else {
        finding.message = Message("driver.fails");
        finding.evidence = {describe_failure(probe)};
    }
    if (cuda_works) {
        finding.evidence.push_back(because(Message("driver.cuda-works")));
    }
    return finding;
}

Finding stub_loaded(const Snapshot& snapshot) {
    const Probe& cuda = snapshot.driver.cuda;
    const std::string folder = snapshot.paths().parent(cuda.path);
    const auto leaving = remove_from_library_path(snapshot, {folder});
    return {.code = Code::DriverStubLoaded,
            .severity = severity_of_gpu_loss(snapshot),
            .subject = cuda.path,
            .message = Message("driver.stub").with("path", cuda.path),
            .evidence = {describe_failure(cuda)},
            .fix = {leaving.value_or(FixStep{Message("fix.remove-stub").with("path", cuda.path)})}};
}

Finding halves_differ(const Snapshot& snapshot) {
    const Driver& driver = snapshot.driver;
    const bool cuda_works = driver.cuda.outcome == ProbeOutcome::Answered;
    Finding finding{.code = Code::DriverLibraryMismatch,
                    .severity = cuda_works ? Severity::Warning : severity_of_gpu_loss(snapshot),
                    .subject = cuda_library(snapshot),
                    .message = Message("driver.mismatch"),
                    .evidence = {describe_failure(cuda_works ? driver.nvml : driver.cuda)},
                    .fix = {{Message("fix.restart-after-update")}}};
    if (driver.kernel_module.known()) {
        finding.evidence.push_back(
            found(Message("driver.kernel-module").with("version", driver.kernel_module)));
    }
    if (has_text(driver.cuda.path, "/compat/")) {
        finding.fix = {
            remove_from_library_path(snapshot, {snapshot.paths().parent(driver.cuda.path)})
                .value_or(FixStep{Message("fix.remove-compat")})};
    }
    return finding;
}

/// WSL provides Windows' driver under /usr/lib/wsl. A driver from a Linux package finds no GPU.
std::optional<Finding> linux_driver_in_wsl(const Snapshot& snapshot) {
    const Probe& cuda = snapshot.driver.cuda;
    if (!snapshot.system.has_wsl_driver || cuda.outcome == ProbeOutcome::Answered ||
        cuda.outcome == ProbeOutcome::NotAsked || cuda.path.starts_with("/usr/lib/wsl/")) {
        return std::nullopt;
    }
    const bool absent = cuda.outcome == ProbeOutcome::Absent;
    Finding finding{.code = absent ? Code::DriverMissing : Code::DriverLibraryMismatch,
                    .severity = severity_of_gpu_loss(snapshot),
                    .subject = cuda_library(snapshot),
                    .message = absent ? Message("driver.wsl-unsearched")
                                      : Message("driver.linux-in-wsl").with("path", cuda.path),
                    .evidence = {absent ? describe_absence(snapshot) : describe_failure(cuda)},
                    .fix = {prepend_to_library_path(snapshot, {"/usr/lib/wsl/lib"})}};
    if (!absent) {
        finding.fix.push_back({.text = Message("fix.remove-linux-driver"), .alternative = true});
    }
    return finding;
}

/// A GPU build still runs on the CPU, so a missing GPU is a warning. CPU builds get no finding.
std::optional<Finding> no_card(const Snapshot& snapshot) {
    if (!snapshot.has_cuda_build()) {
        return std::nullopt;
    }
    Finding finding{.code = Code::DriverMissing,
                    .severity = Severity::Warning,
                    .subject = cuda_library(snapshot)};
    const Probe& cuda = snapshot.driver.cuda;
    finding.evidence = {cuda.outcome == ProbeOutcome::Failed ? describe_failure(cuda)
                                                             : describe_absence(snapshot)};
    if (snapshot.system.wsl) { // WSL lists no GPU on the PCI bus even if the machine has one.
        finding.message = Message("driver.none-in-wsl");
        finding.fix = driver_steps(snapshot, {});
        return finding;
    }
    finding.message = Message("driver.no-card");
    finding.evidence.push_back(because(Message("driver.no-card-on-bus")));
    finding.fix = {{Message("fix.no-card")}};
    for (const auto& consumer : snapshot.consumers) {
        const auto* driver = find_first(
            consumer.libraries, [](const LibraryUse& use) { return is_driver_library(use.name); });
        if (driver != nullptr && driver->feature == Feature::Import &&
            driver->chosen() == nullptr) {
            finding.fix = cpu_build_steps(snapshot, consumer); // Even importing this build fails.
        }
    }
    return finding;
}

Finding card_without_driver(const Snapshot& snapshot) {
    const Probe& cuda = snapshot.driver.cuda;
    const bool has_libraries = cuda.outcome != ProbeOutcome::Absent;
    Finding finding{.code = Code::DriverMissing,
                    .severity = severity_of_gpu_loss(snapshot),
                    .subject = cuda_library(snapshot),
                    .message = Message("driver.missing"),
                    .fix = driver_steps(snapshot, {})};
    for (const auto& gpu : snapshot.gpus) {
        finding.evidence.push_back(found(Message("driver.card").with("gpu", describe_gpu(gpu))));
    }
    finding.evidence.push_back(has_libraries ? describe_failure(cuda) : describe_absence(snapshot));
    if (snapshot.system.container) {
        finding.code = Code::ContainerGpuMissing;
        finding.message = Message("driver.not-in-container");
        finding.fix = {{Message("fix.container-gpus")}};
    } else if (has_libraries && snapshot.system.os == Os::Linux &&
               !snapshot.driver.kernel_module.known()) {
        finding.message = Message("driver.module-not-loaded");
        finding.fix = {{Message("fix.load-module"), Manual{{"sudo", "modprobe", "nvidia"}}}};
    } else if (has_libraries) {
        finding.code = Code::GpuNotVisible;
        finding.message = Message("driver.card-not-seen");
        finding.fix.insert(finding.fix.begin(), {Message("fix.enable-card")});
    }
    return finding;
}

/// Reports that NVML or nvidia-smi sees a GPU but CUDA does not.
Finding only_cuda_fails(const Snapshot& snapshot) {
    if (snapshot.driver.cuda.outcome != ProbeOutcome::Absent) {
        return {.code = Code::GpuNotVisible,
                .severity = severity_of_gpu_loss(snapshot),
                .subject = snapshot.gpus.front().name,
                .message = Message("driver.cuda-sees-none"),
                .evidence = {found(describe_gpu(snapshot.gpus.front())),
                             describe_failure(snapshot.driver.cuda)},
                .fix = {{Message("fix.restart-then-reinstall")}}};
    }
    // A program with a search path of its own may still find the library.
    const bool container = snapshot.system.container;
    return {.code = container ? Code::ContainerGpuMissing : Code::DriverMissing,
            .severity = Severity::Warning,
            .subject = cuda_library(snapshot),
            .message = Message("driver.only-tools").with("name", cuda_library(snapshot)),
            .evidence = {describe_absence(snapshot)},
            .fix =
                container ? Fix{{Message("fix.container-compute")}} : driver_steps(snapshot, {})};
}

} // namespace

std::optional<Finding> check_driver_state(const Snapshot& snapshot) {
    const Driver& driver = snapshot.driver;
    for (const Probe* probe : {&driver.cuda, &driver.nvml, &driver.nvidia_smi}) {
        if (probe->is_stuck()) {
            return broken_driver(snapshot, *probe);
        }
    }
    if (failed_with(driver.cuda, cuda_stub_library)) {
        return stub_loaded(snapshot);
    }
    if (auto finding = linux_driver_in_wsl(snapshot)) {
        return finding;
    }
    if (failed_with(driver.cuda, cuda_driver_mismatch) ||
        failed_with(driver.cuda, cuda_compat_unsupported) ||
        (failed_with(driver.nvml, nvml_version_mismatch) &&
         driver.cuda.outcome != ProbeOutcome::Absent)) {
        return halves_differ(snapshot);
    }
    if (driver.cuda.outcome == ProbeOutcome::Failed && driver.cuda.code != cuda_no_device) {
        return broken_driver(snapshot, driver.cuda);
    }
    const bool driver_is_no_use =
        gpus_are_obsolete(snapshot) && !snapshot.consumers.empty() && !snapshot.has_cuda_build();
    if (driver.cuda.outcome == ProbeOutcome::NotAsked || driver_is_no_use) {
        return std::nullopt;
    }
    if (snapshot.gpus.empty()) {
        return no_card(snapshot);
    }
    switch (snapshot.gpus.front().source) {
    case GpuSource::Cuda:
        return std::nullopt;
    case GpuSource::Pci:
        return card_without_driver(snapshot);
    default:
        return only_cuda_fails(snapshot);
    }
}

} // namespace cudoctor
