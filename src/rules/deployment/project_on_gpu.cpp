#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/deployment/rules.hpp"

namespace cudoctor {
namespace {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;

/// The estimate omits intermediate tensors, so it can show only that a model will not fit.
std::optional<Finding> check_memory(const ProjectSettings& settings, const Gpu& gpu) {
    const app::Settings& values = settings.values;
    const auto mib = [](std::uint64_t bytes) {
        return static_cast<std::int64_t>(bytes / mebibyte);
    };
    std::uint64_t weight_bytes = 0;
    for (const auto& tensor : settings.model.stored) {
        weight_bytes += byte_size(tensor.type, tensor.shape);
    }
    std::int64_t inputs = 0;
    for (const auto& input : values.inputs) {
        inputs += mib(byte_size(input.type, shape_of(values.tensorrt ? input.max : input.opt)));
    }
    const std::int64_t workspace = values.tensorrt ? values.workspace_mb : 0;
    const std::int64_t certain =
        std::max<std::int64_t>(values.memory_pool_mb, mib(weight_bytes) + inputs);
    if (gpu.memory_mib == 0 || certain + workspace <= gpu.memory_mib) {
        return std::nullopt;
    }
    const bool sure = certain > gpu.memory_mib;
    return Finding{.code = Code::GpuOutOfMemory,
                   .severity = sure ? Severity::Error : Severity::Warning,
                   .subject = gpu.name,
                   .message =
                       sure ? Message("settings.exceeds-memory").with("gpu", gpu.name)
                            : Message("settings.workspace-exceeds-memory").with("gpu", gpu.name),
                   .evidence = {found(Message("settings.gpu-memory").with("size", gpu.memory_mib)),
                                needs(Message("settings.memory-parts")
                                          .with("pool", values.memory_pool_mb)
                                          .with("weights", mib(weight_bytes))
                                          .with("inputs", inputs)
                                          .with("workspace", workspace))},
                   .fix = {{Message("settings.fix-memory").with("path", settings.path)}}};
}

/// The sources are TensorRT 8's support matrix and CUDA's table of arithmetic throughput, in which
/// capability 6.1 runs fp16 at 1/64 of its fp32 speed.
bool has_fast_precision(const std::string& precision, const Version& capability) {
    if (precision == "fp16") {
        return capability >= Version{5, 3} && capability != Version{6, 1};
    }
    return precision != "int8" || capability >= Version{7, 0} || capability == Version{6, 1};
}

} // namespace

Findings check_settings_on_gpu(const ProjectSettings& settings, const Gpu& gpu) {
    Findings findings;
    add(findings, check_memory(settings, gpu));
    const std::string& precision = settings.values.precision;
    if (!gpu.capabilities.empty() &&
        std::ranges::none_of(gpu.capabilities, [&](const Version& capability) {
            return has_fast_precision(precision, capability);
        })) {
        findings.push_back({.code = Code::GpuTooOld,
                            .severity = Severity::Warning,
                            .subject = precision,
                            .message = Message("settings.slow-precision")
                                           .with("gpu", gpu.name)
                                           .with("precision", precision),
                            .evidence = {found(describe_gpu(gpu))},
                            .fix = {set_step(settings, "precision = fp32")}});
    }
    return findings;
}

} // namespace cudoctor
