#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

/// Without the build's targets, its CUDA release still rules some GPUs out. It may have PTX.
CodeFit judge_by_cuda(const Version& cuda, const Version& capability) {
    const Generation generation = generation_of(capability);
    if (capability < minimum_capability_of_cudnn({7, 0}) ||
        (generation.last_cuda.known() && cuda > generation.last_cuda)) {
        return CodeFit::GpuTooOld;
    }
    // A build that names only its major takes whichever minor the machine has.
    const Version first = cuda.size() == 1 ? generation.first_cuda.first(1) : generation.first_cuda;
    return cuda.known() && cuda < first ? CodeFit::Ptx : CodeFit::Cubin;
}

/// A GPU that may be one of several chips gets the benefit of the doubt.
CodeFit judge(const Framework& framework, const Gpu& gpu) {
    std::optional<CodeFit> best;
    for (const auto& capability : gpu.capabilities) {
        CodeFit fit = framework.targets.empty() ? judge_by_cuda(framework.cuda, capability)
                                                : judge_targets(framework.targets, capability);
        if (fit == CodeFit::Ptx && framework.profile().few_kernels) {
            fit = CodeFit::Cubin;
        }
        best = std::min(best.value_or(fit), fit);
    }
    return best.value_or(CodeFit::Cubin);
}

std::vector<Evidence> gather_evidence(const Framework& framework, const Gpu& gpu, CodeFit fit) {
    std::vector<Evidence> evidence{found(describe_gpu(gpu))};
    if (!framework.targets.empty()) {
        evidence.push_back(describe_code({framework.targets_source, framework.targets}));
    }
    const Generation generation = generation_of(gpu.capabilities.back());
    if (fit == CodeFit::GpuTooOld && generation.last_cuda.known() &&
        framework.cuda > generation.last_cuda) {
        evidence.push_back(because(Message("gpu.last-cuda")
                                       .with("generation", generation.name)
                                       .with("last", generation.last_cuda)
                                       .with("cuda", framework.cuda)));
    }
    if (fit != CodeFit::GpuTooOld && framework.cuda.known() &&
        framework.cuda < generation.first_cuda) {
        evidence.push_back(because(Message("gpu.first-cuda")
                                       .with("generation", generation.name)
                                       .with("first", generation.first_cuda)
                                       .with("cuda", framework.cuda)));
    }
    return evidence;
}

Fix other_build(const Snapshot& snapshot, const Framework& framework, CodeFit fit) {
    Fix fix = gpu_build_steps(snapshot, framework);
    if (!fix.empty()) {
        return fix;
    }
    return fit == CodeFit::GpuTooOld ? cpu_build_steps(snapshot, framework)
                                     : Fix{choose_build_step(snapshot, framework)};
}

/// Another GPU runs this build, so it is enough to keep the program off this one.
void narrow_to_one_gpu(const Snapshot& snapshot, const Framework& framework, Finding& finding) {
    Strings usable;
    for (std::size_t index = 0; index < snapshot.gpus.size(); ++index) {
        if (judge(framework, snapshot.gpus[index]) == CodeFit::Cubin) {
            usable.push_back(std::to_string(index));
        }
    }
    finding.severity = Severity::Warning;
    finding.evidence.push_back(because(Message("gpu.only-this-one")));
    finding.fix = {
        {Message("fix.select-gpus"),
         ChangeVariable{ChangeVariable::How::Set, "CUDA_VISIBLE_DEVICES", join(usable, ",")}}};
}

} // namespace

std::optional<Finding> check_gpu_architecture(const Snapshot& snapshot,
                                              const Framework& framework) {
    const auto gpus = gpus_in_use(snapshot);
    const auto* const* unfit =
        find_first(gpus, [&](const Gpu* gpu) { return judge(framework, *gpu) != CodeFit::Cubin; });
    // A program's imports tell only its CUDA major, which rules out too little.
    const bool unknown = framework.id == FrameworkId::Native && framework.targets.empty();
    if (framework.device != Device::Cuda || unfit == nullptr || unknown) {
        return std::nullopt;
    }
    const Gpu& gpu = **unfit;
    const CodeFit fit = judge(framework, gpu);
    Finding finding{.code = fit == CodeFit::GpuTooOld ? Code::GpuTooOld : Code::GpuTooNew,
                    .subject = gpu.name,
                    .evidence = gather_evidence(framework, gpu, fit),
                    .fix = other_build(snapshot, framework, fit)};
    if (gpus_are_obsolete(snapshot) && framework.id != FrameworkId::Native) {
        finding.message =
            Message("gpu.obsolete").with("gpu", gpu.name).with("framework", framework.title);
        finding.evidence.push_back(because(
            Message("gpu.below-cudnn").with("capability", minimum_capability_of_cudnn({7, 0}))));
    } else if (fit == CodeFit::GpuTooOld && !framework.targets.empty() &&
               framework.targets.front().capability() < gpu.capabilities.front()) {
        finding.message =
            Message("gpu.left-out").with("gpu", gpu.name).with("framework", framework.title);
    } else if (fit == CodeFit::GpuTooOld) {
        finding.message =
            Message("gpu.too-old").with("gpu", gpu.name).with("framework", framework.title);
    } else if (fit == CodeFit::GpuTooNew) {
        finding.message =
            Message("gpu.too-new").with("gpu", gpu.name).with("framework", framework.title);
    } else {
        finding.severity = Severity::Warning;
        finding.message =
            framework.targets.empty()
                ? Message("gpu.perhaps-ptx")
                      .with("gpu", gpu.name)
                      .with("framework", framework.title)
                : Message("gpu.only-ptx").with("gpu", gpu.name).with("framework", framework.title);
    }
    if (std::ranges::any_of(
            gpus, [&](const Gpu* other) { return judge(framework, *other) == CodeFit::Cubin; })) {
        narrow_to_one_gpu(snapshot, framework, finding);
    }
    return finding;
}

} // namespace cudoctor
