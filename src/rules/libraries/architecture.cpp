// cuDNN and TensorRT have their own GPU code, which may cover fewer GPUs than the framework's.
#include <algorithm>

#include "base/lists.hpp"
#include "fit/gpu.hpp"
#include "fit/requirements.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

std::optional<Finding> check_code(const Snapshot& snapshot, const Consumer& consumer,
                                  const GpuCode& code) {
    const LibraryUse* const use = find_first(consumer.libraries, [&](const LibraryUse& candidate) {
        return candidate.chosen() != nullptr && file_of(&candidate).path == code.path;
    });
    const Component* const component = use != nullptr ? component_of(use->name) : nullptr;
    // find_wrong_cudnn reports a cuDNN that has dropped the GPU, and its fix picks another.
    if (component == nullptr ||
        (component->id == "cudnn" && cudnn_drops_gpus(snapshot, file_of(use).version))) {
        return std::nullopt;
    }
    const LibraryFile& file = file_of(use);
    const Requirements requirements{
        .parts = {
            part_of_library(component->id, file.version.known() ? file.version : file.abi, code)}};
    const auto gpus = snapshot.gpus_in_use();
    CodeFit fit = gpus.empty() ? CodeFit::Cubin : CodeFit::GpuTooNew;
    for (const Gpu* gpu : gpus) {
        fit = std::min(fit, judge_gpu(requirements, *gpu).fit);
    }
    if (fit == CodeFit::Cubin) {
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
        .evidence = {found(describe_gpu(gpu)), describe_code(requirements.parts.front().code)},
        .fix = {{Message("fix.other-release")
                     .with("product", component->title)
                     .with("page", component->page)}}};
}

} // namespace

Findings check_library_architecture(const Snapshot& snapshot, const Consumer& consumer) {
    Findings findings;
    for (const auto& code : consumer.library_code) {
        add(findings, check_code(snapshot, consumer, code));
    }
    return findings;
}

} // namespace cudoctor
