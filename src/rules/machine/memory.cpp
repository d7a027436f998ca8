#include <algorithm>

#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

Findings check_gpu_memory(const Snapshot& snapshot) {
    constexpr std::int64_t context_mib = 300; // CUDA takes about this much before the first tensor.
    const auto gpus = snapshot.gpus_in_use();
    const bool full = std::ranges::all_of(gpus, [](const Gpu* gpu) {
        return gpu->memory_mib > 2 * context_mib && gpu->free_mib < context_mib;
    });
    if (gpus.empty() || !full || !snapshot.has_cuda_build()) {
        return {};
    }
    const Gpu& gpu = *gpus.front();
    return {{.code = Code::GpuOutOfMemory,
             .severity = Severity::Warning,
             .subject = gpu.name,
             .message = Message("gpu.full").with("gpu", gpu.name),
             .evidence = {found(
                 Message("gpu.memory").with("free", gpu.free_mib).with("total", gpu.memory_mib))},
             .fix = {{Message("fix.free-gpu"), Manual{{"nvidia-smi"}}}}}};
}

/// Windows must be able to page out the gigabytes of GPU code in each process that loads them.
Findings check_page_file(const Snapshot& snapshot) {
    constexpr std::int64_t small_mib = 4096;
    const auto& size = snapshot.system.page_file_mib;
    if (!size || *size >= small_mib || !snapshot.has_cuda_build()) {
        return {};
    }
    return {{.code = Code::PageFileTooSmall,
             .severity = Severity::Warning,
             .subject = "pagefile.sys",
             .message = Message("system.small-page-file"),
             .evidence = {found(Message("system.page-file-limit").with("size", *size))},
             .fix = {{Message("fix.page-file")}}}};
}

} // namespace cudoctor
