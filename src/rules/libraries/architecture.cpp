// cuDNN and TensorRT have GPU code of their own, which may not reach as far as the framework's.
#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

/// The best that any GPU in use, as any chip that it may be, makes of the code.
CodeFit best_fit(const std::vector<const Gpu*>& gpus, const std::vector<GpuTarget>& targets) {
    std::optional<CodeFit> best;
    for (const Gpu* gpu : gpus) {
        for (const auto& capability : gpu->capabilities) {
            const CodeFit fit = judge_targets(targets, capability);
            best = std::min(best.value_or(fit), fit);
        }
    }
    return best.value_or(CodeFit::Cubin);
}

std::optional<Finding> check_code(const Snapshot& snapshot, const Framework& framework,
                                  GpuCode code) {
    const LibraryUse* const use = find_first(framework.libraries, [&](const LibraryUse& candidate) {
        return candidate.chosen() != nullptr && file_of(&candidate).path == code.path;
    });
    const LibraryFile& file = file_of(use);
    const bool is_cudnn = component_of(use->name)->id == "cudnn";
    if (!is_cudnn) { // TensorRT refuses a GPU that it does not know.
        std::erase_if(code.targets, [](const GpuTarget& target) { return target.is_ptx; });
    }
    const auto gpus = gpus_in_use(snapshot);
    const CodeFit fit = code.targets.empty() ? CodeFit::Cubin : best_fit(gpus, code.targets);
    // Only from 9 on does cuDNN promise to work through its PTX. One that has dropped the GPU is
    // reported among the wrong libraries, where the fix can pick another.
    if (fit == CodeFit::Cubin || (fit == CodeFit::Ptx && file.abi.major() >= 9) ||
        (is_cudnn && cudnn_drops_gpus(snapshot, file.version))) {
        return std::nullopt;
    }
    const Gpu& gpu = *gpus.front();
    const Message release = describe_release(file, snapshot.paths());
    const bool certain = fit != CodeFit::Ptx && is_essential(use->feature);
    return Finding{
        .code = fit == CodeFit::GpuTooOld ? Code::GpuTooOld : Code::GpuTooNew,
        .severity = certain ? Severity::Error : Severity::Warning,
        .subject = gpu.name,
        .message =
            fit == CodeFit::Ptx
                ? Message("gpu.library-only-ptx").with("release", release).with("gpu", gpu.name)
                : Message("gpu.library-lacks-code").with("release", release).with("gpu", gpu.name),
        .evidence = {found(describe_gpu(gpu)), describe_code(code)},
        .fix = {{Message("fix.other-release")
                     .with("product", component_of(use->name)->title)
                     .with("page", is_cudnn ? "https://docs.nvidia.com/deeplearning/cudnn/"
                                            : profile_of(FrameworkId::TensorRt).page)}}};
}

} // namespace

Findings check_library_architecture(const Snapshot& snapshot, const Framework& framework) {
    Findings findings;
    for (const auto& code : framework.library_code) {
        if (auto finding = check_code(snapshot, framework, code)) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace cudoctor
