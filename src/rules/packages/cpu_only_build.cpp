#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// True for a CPU build that another package probably installed for work meant for the CPU.
bool is_a_bystander(const Snapshot& snapshot, const Consumer& consumer) {
    // A GPU package that has lost its files to a CPU package is a fault in any environment.
    const bool overwritten =
        std::ranges::any_of(package_conflicts(), [&](const Conflict& conflict) {
            return conflict.packages.front() == consumer.package;
        });
    return !consumer.profile().has_cpu_builds && !overwritten && snapshot.has_cuda_build();
}

} // namespace

std::optional<Finding> check_cpu_only_build(const Snapshot& snapshot, const Consumer& consumer) {
    if (consumer.device != Device::Cpu || snapshot.gpus.empty() ||
        is_a_bystander(snapshot, consumer)) {
        return std::nullopt;
    }
    const Gpu& gpu = *snapshot.gpus_in_use().front();
    Fix fix = gpu_build_steps(snapshot, consumer);
    if (fix.empty()) {
        // The tables list every build for old GPUs, so if none fits, the CPU build is right.
        if (!gpu.capabilities.empty() && gpu.capabilities.front() < Version{7, 0}) {
            return std::nullopt;
        }
        fix = {choose_build_step(snapshot, consumer)};
    }
    Finding finding{
        .code = Code::CpuOnlyBuild,
        .severity = Severity::Warning,
        .subject = consumer.package.empty() ? consumer.id : consumer.package,
        .message = Message("package.cpu-only")
                       .with("framework", consumer.title)
                       .with("version", consumer.version),
        .evidence = {found(Message("package.no-cuda-in").with("path", consumer.build_source)),
                     found(describe_gpu(gpu))},
        .fix = std::move(fix)};
    const FrameworkProfile& profile = consumer.profile();
    if (snapshot.system.os == Os::Windows && profile.on_windows_cpu_build) {
        finding.evidence.push_back(because(*profile.on_windows_cpu_build));
    }
    if (snapshot.system.os == Os::Windows && profile.no_windows_gpu_since &&
        Version::parse(consumer.version) >= *profile.no_windows_gpu_since) {
        finding.code = Code::PlatformUnsupported;
        finding.message = Message("package.not-on-windows")
                              .with("framework", consumer.title)
                              .with("version", consumer.version);
        finding.fix = {{Message("fix.use-wsl").with("page", profile.page)}};
        append(finding.fix, as_alternative(gpu_build_steps(snapshot, consumer)));
    }
    return finding;
}

} // namespace cudoctor
