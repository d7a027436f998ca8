#include <algorithm>

#include "base/lists.hpp"
#include "fit/gpu.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/machine/driver_errors.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

constexpr std::int64_t cuda_stub_library = 34;
constexpr std::int64_t cuda_no_device = 100;
constexpr std::int64_t cuda_driver_mismatch = 803;
constexpr std::int64_t cuda_compat_unsupported = 804;
constexpr std::int64_t nvml_driver_not_loaded = 9;
constexpr std::int64_t nvml_version_mismatch = 18;

Evidence describe_absence(const Snapshot& snapshot) {
    const std::string& detail = snapshot.driver.cuda.detail;
    return because(detail.empty()
                       ? Message("driver.no-library").with("name", cuda_library(snapshot))
                       : Message("driver.not-loaded").with("detail", detail));
}

/// Programs that only monitor the GPU, or use several, fail with the stub of NVML.
Finding stub_loaded(const Snapshot& snapshot, const Probe& stub) {
    const auto leaving = remove_from_library_path(snapshot, {snapshot.paths().parent(stub.path)});
    return {.code = Code::DriverStubLoaded,
            .severity =
                &stub == &snapshot.driver.cuda ? severity_of_gpu_loss(snapshot) : Severity::Warning,
            .subject = stub.path,
            .message = Message("driver.stub").with("path", stub.path),
            .evidence = {describe_failure(stub)},
            .fix = {leaving.value_or(FixStep{Message("fix.remove-stub").with("path", stub.path)})}};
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
    if (driver.uses_compat() && !cuda_works) {
        finding.message =
            driver.cuda.code == cuda_compat_unsupported
                ? Message("driver.compat-other-gpu").with("path", driver.cuda.path)
                : Message("driver.compat-other-driver").with("path", driver.cuda.path);
        finding.fix = {
            remove_from_library_path(snapshot, {snapshot.paths().parent(driver.cuda.path)})
                .value_or(FixStep{Message("fix.remove-compat")})};
    } else if (driver.cuda.failed_with(cuda_compat_unsupported)) {
        finding.fix.push_back({.text = Message("fix.remove-compat"), .alternative = true});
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
    if (snapshot.system.wsl && snapshot.system.container) {
        finding.code = Code::ContainerGpuMissing;
        finding.message = Message("driver.not-in-wsl-container");
        finding.fix = {{Message("fix.container-gpus-wsl")}};
        return finding;
    }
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

/// Returns the GPU that the loaded kind of kernel module cannot drive, if there is one.
const Gpu* find_gpu_of_other_module(const Snapshot& snapshot) {
    const ModuleKind loaded = snapshot.driver.module_kind;
    return find_first(snapshot.gpus, [&](const Gpu& gpu) {
        const ModuleKind needed = newest_generation_of(gpu).module_kind;
        return loaded != ModuleKind::Unknown && needed != ModuleKind::Unknown && needed != loaded;
    });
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
    const Gpu* const refused = find_gpu_of_other_module(snapshot);
    if (refused != nullptr && (has_libraries || !snapshot.system.container)) {
        finding.message = snapshot.driver.module_kind == ModuleKind::Closed
                              ? Message("driver.needs-open-module").with("gpu", refused->name)
                              : Message("driver.needs-closed-module").with("gpu", refused->name);
    } else if (snapshot.system.container) {
        finding.code = Code::ContainerGpuMissing;
        finding.message = Message("driver.not-in-container");
        finding.fix = {{Message("fix.container-gpus")}};
    } else if (has_libraries && snapshot.driver.uses_compat() &&
               !snapshot.driver.kernel_module.known()) {
        finding.evidence.push_back(because(Message("driver.compat-alone")));
    } else if (has_libraries && snapshot.system.os == Os::Linux &&
               !snapshot.driver.kernel_module.known()) {
        finding.message = Message("driver.module-not-loaded");
        // The open modules refuse to load for an old GPU, and so leave no trace of their kind.
        finding.fix = as_alternative(std::move(finding.fix));
        finding.fix.insert(finding.fix.begin(),
                           {Message("fix.load-module"), Manual{{"sudo", "modprobe", "nvidia"}}});
    } else if (has_libraries) {
        finding.code = Code::GpuNotVisible;
        finding.message = Message("driver.card-not-seen");
        finding.fix.insert(finding.fix.begin(), {Message("fix.enable-card")});
    }
    return finding;
}

/// MIG's instances do not survive a restart, although the mode does.
std::optional<Finding> mig_without_instances(const Snapshot& snapshot) {
    const auto is_empty = [](const Gpu& gpu) { return gpu.mig_instances == 0; };
    if (snapshot.driver.cuda.outcome != ProbeOutcome::Failed || snapshot.gpus.empty() ||
        !std::ranges::all_of(snapshot.gpus, is_empty)) {
        return std::nullopt;
    }
    Finding finding{.code = Code::GpuNotVisible,
                    .severity = severity_of_gpu_loss(snapshot),
                    .subject = snapshot.gpus.front().name,
                    .message = Message("driver.mig-empty"),
                    .evidence = {found(describe_gpu(snapshot.gpus.front())),
                                 describe_failure(snapshot.driver.cuda)},
                    .fix = {{Message("fix.mig-off"), Manual{{"sudo", "nvidia-smi", "-mig", "0"}}},
                            {Message("fix.mig-create"),
                             Manual{{"sudo", "nvidia-smi", "mig", "-cgi", "0", "-C"}}, true}}};
    if (snapshot.system.container) {
        finding.fix.insert(finding.fix.begin(), {Message("fix.mig-container")});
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
    if (auto finding = check_described_driver(snapshot)) {
        return finding;
    }
    for (const Probe* probe : {&driver.cuda, &driver.nvml, &driver.nvidia_smi}) {
        if (probe->is_stuck()) {
            return broken_driver(snapshot, *probe);
        }
    }
    if (driver.cuda.failed_with(cuda_stub_library)) {
        return stub_loaded(snapshot, driver.cuda);
    }
    if (auto finding = linux_driver_in_wsl(snapshot)) {
        return finding;
    }
    if (driver.cuda.failed_with(cuda_driver_mismatch) ||
        driver.cuda.failed_with(cuda_compat_unsupported) ||
        (driver.nvml.failed_with(nvml_version_mismatch) &&
         driver.cuda.outcome != ProbeOutcome::Absent)) {
        return halves_differ(snapshot);
    }
    if (auto finding = mig_without_instances(snapshot)) {
        return finding;
    }
    if (driver.cuda.outcome == ProbeOutcome::Failed && driver.cuda.code != cuda_no_device &&
        (find_gpu_of_other_module(snapshot) == nullptr ||
         snapshot.gpus.front().source != GpuSource::Pci)) {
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
    case GpuSource::Cuda: // With CUDA at work, only the stub can say that no driver is loaded.
        return driver.nvml.failed_with(nvml_driver_not_loaded) && snapshot.system.os == Os::Linux
                   ? std::optional(stub_loaded(snapshot, driver.nvml))
                   : std::nullopt;
    case GpuSource::Pci:
        return card_without_driver(snapshot);
    default:
        return only_cuda_fails(snapshot);
    }
}

} // namespace cudoctor
