#pragma once

#include <cstdint>
#include <vector>

#include "model/requirements.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {

/// The values go from the best to the worst.
enum class CodeFit : std::uint8_t { Cubin, Ptx, GpuTooOld, GpuTooNew };

struct GpuVerdict {
    enum class Basis : std::uint8_t { Floor, LastCuda, FirstCuda, Code, Range };
    CodeFit fit = CodeFit::Cubin;
    Basis basis = Basis::Code;
    const GpuPart* part = nullptr; ///< Points to the requirements' deciding part, if there is one.
    bool certain = true;
    bool compiles_ptx = false; ///< True if the driver compiles PTX, even where that is by design.

    bool fits() const { return fit == CodeFit::Cubin; }
    bool fails() const { return certain && fit > CodeFit::Ptx; }
};

/// Returns how a GPU runs a binary with these targets. `targets` must not be empty.
CodeFit judge_targets(const std::vector<GpuTarget>& targets, const Version& capability);
GpuVerdict judge_capability(const Requirements& requirements, const Version& capability);
/// If the GPU may be one of several chips, this returns the best of their verdicts.
GpuVerdict judge_gpu(const Requirements& requirements, const Gpu& gpu);
/// Returns the capabilities on which nothing is certain to fail, in ascending order.
std::vector<GpuRange> gpu_ranges(const Requirements& requirements);
/// Returns the generation of the newest chip that the GPU may be, or an empty one if it is unknown.
Generation newest_generation_of(const Gpu& gpu);
/// True if the machine has GPUs in use, and each of them is older than this capability.
bool all_gpus_below(const Machine& machine, const Version& capability);

} // namespace cudoctor
