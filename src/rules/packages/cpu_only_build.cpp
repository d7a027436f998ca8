#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

/// Other packages bring these with them, for work that is meant for the CPU.
bool is_a_bystander(const Snapshot& snapshot, const Framework& framework) {
    const bool brought_by_others =
        framework.id != FrameworkId::Paddle && framework.id != FrameworkId::Torch;
    const bool conflicts = framework.package == "onnxruntime-gpu";
    return brought_by_others && !conflicts && snapshot.has_cuda_build();
}

bool has_no_gpu_build_for_windows(const Framework& framework) {
    return framework.id == FrameworkId::Jax ||
           (framework.id == FrameworkId::TensorFlow &&
            Version::parse(framework.version) >= Version{2, 11});
}

} // namespace

std::optional<Finding> check_cpu_only_build(const Snapshot& snapshot, const Framework& framework) {
    if (framework.device != Device::Cpu || snapshot.gpus.empty() ||
        is_a_bystander(snapshot, framework)) {
        return std::nullopt;
    }
    const Gpu& gpu = *gpus_in_use(snapshot).front();
    Fix fix = gpu_build_steps(snapshot, framework);
    if (fix.empty()) {
        // Our list has every build for old GPUs, so for one of those the CPU build is the right
        // one.
        if (!gpu.capabilities.empty() && gpu.capabilities.front() < Version{7, 0}) {
            return std::nullopt;
        }
        fix = {choose_build_step(snapshot, framework)};
    }
    Finding finding{
        .code = Code::CpuOnlyBuild,
        .severity = Severity::Warning,
        .subject =
            framework.package.empty() ? std::string(name_of(framework.id)) : framework.package,
        .message = Message("package.cpu-only")
                       .with("framework", framework.title)
                       .with("version", framework.version),
        .evidence = {found(Message("package.no-cuda-in").with("path", framework.build_source)),
                     found(describe_gpu(gpu))},
        .fix = std::move(fix)};
    if (framework.id == FrameworkId::Torch && snapshot.system.os == Os::Windows) {
        finding.evidence.push_back(because(Message("package.torch-windows-default")));
    }
    if (snapshot.system.os == Os::Windows && has_no_gpu_build_for_windows(framework)) {
        finding.code = Code::PlatformUnsupported;
        finding.message = Message("package.not-on-windows")
                              .with("framework", framework.title)
                              .with("version", framework.version);
        finding.fix = {{Message("fix.use-wsl").with("page", framework.profile().page)}};
        append(finding.fix, as_alternative(gpu_build_steps(snapshot, framework)));
    }
    return finding;
}

} // namespace cudoctor
