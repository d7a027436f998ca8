#include "fit/gpu.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

using Basis = GpuVerdict::Basis;

bool runs(const GpuTarget& target, const Version& capability) {
    const Version built = target.capability();
    if (target.suffix == "a") {
        return capability == built;
    }
    const bool bound_to_major = !target.is_ptx || target.suffix == "f";
    return capability >= built && (!bound_to_major || capability.major() == built.major());
}

/// Returns a sort key that grows with severity. A certain misfit outranks an uncertain one.
auto gravity(const GpuVerdict& verdict) {
    return std::pair(
        verdict.certain && !verdict.fits(),
        verdict.fit != CodeFit::Cubin ? 1 + static_cast<int>(verdict.fit > CodeFit::Ptx) : 0);
}

GpuVerdict judge_part(const GpuPart& part, const Version& capability) {
    if (capability < part.oldest) {
        return {CodeFit::GpuTooOld, Basis::Floor, &part, part.decisive};
    }
    const std::vector<GpuTarget>& targets = part.code.targets;
    CodeFit fit = targets.empty() ? CodeFit::Cubin : judge_targets(targets, capability);
    if (part.newest.known() && capability > part.newest) {
        fit = CodeFit::GpuTooNew;
    }
    const bool may_have_ptx = part.from_table && part.ptx != PtxUse::Refused &&
                              (targets.empty() || targets.front().capability() < capability);
    return {.fit = fit == CodeFit::Ptx && part.ptx == PtxUse::Meant ? CodeFit::Cubin : fit,
            .part = &part,
            .certain = part.decisive && !may_have_ptx,
            .compiles_ptx = fit == CodeFit::Ptx};
}

GpuVerdict judge_by_cuda(const Requirements& requirements, const Version& capability) {
    const Version& cuda = requirements.cuda;
    const Generation& generation = generation_of(capability);
    if (generation.last_cuda.known() && cuda > generation.last_cuda) {
        return {CodeFit::GpuTooOld, Basis::LastCuda};
    }
    // A build that names only a CUDA major version uses whichever minor version is installed.
    const bool predates = cuda.known() && cuda < generation.first_cuda.first(cuda.size());
    return {requirements.code_unseen && predates ? CodeFit::Ptx : CodeFit::Cubin, Basis::FirstCuda};
}

GpuVerdict judge_by_ranges(const std::vector<GpuRange>& ranges, const Version& capability) {
    const GpuRange* const holding = find_first(ranges, [&](const GpuRange& range) {
        return capability >= range.from && (!range.to.known() || capability <= range.to);
    });
    if (holding != nullptr) {
        return {.fit = holding->ptx ? CodeFit::Ptx : CodeFit::Cubin,
                .basis = Basis::Range,
                .compiles_ptx = holding->ptx};
    }
    const bool too_new = !ranges.empty() && ranges.back().from < capability;
    return {too_new ? CodeFit::GpuTooNew : CodeFit::GpuTooOld, Basis::Range};
}

} // namespace

CodeFit judge_targets(const std::vector<GpuTarget>& targets, const Version& capability) {
    std::optional<CodeFit> best;
    for (const auto& target : targets) {
        if (runs(target, capability) && best != CodeFit::Cubin) {
            best = target.is_ptx ? CodeFit::Ptx : CodeFit::Cubin;
        }
    }
    // A gap in the list counts as too old: newer builds drop old GPUs, and do not add them.
    const bool any_newer = std::ranges::any_of(
        targets, [&](const GpuTarget& target) { return target.capability() > capability; });
    return best.value_or(any_newer ? CodeFit::GpuTooOld : CodeFit::GpuTooNew);
}

GpuVerdict judge_capability(const Requirements& requirements, const Version& capability) {
    if (requirements.ranges) {
        return judge_by_ranges(*requirements.ranges, capability);
    }
    if (requirements.parts.empty()) { // A build without kernels runs wherever its libraries do.
        return {};
    }
    GpuVerdict worst = judge_by_cuda(requirements, capability);
    bool compiles_ptx = false;
    for (const auto& part : requirements.parts) {
        const GpuVerdict verdict = judge_part(part, capability);
        compiles_ptx = compiles_ptx || verdict.compiles_ptx;
        worst = gravity(verdict) > gravity(worst) ? verdict : worst;
    }
    worst.compiles_ptx = compiles_ptx;
    return worst;
}

GpuVerdict judge_gpu(const Requirements& requirements, const Gpu& gpu) {
    std::optional<GpuVerdict> best;
    bool compiles_ptx = !gpu.capabilities.empty();
    for (const auto& capability : gpu.capabilities) {
        const GpuVerdict verdict = judge_capability(requirements, capability);
        compiles_ptx = compiles_ptx && verdict.compiles_ptx;
        best = !best || gravity(verdict) < gravity(*best) ? verdict : best;
    }
    GpuVerdict verdict = best.value_or(GpuVerdict());
    verdict.compiles_ptx = compiles_ptx;
    return verdict;
}

std::vector<GpuRange> gpu_ranges(const Requirements& requirements) {
    // No build targets capability 99.9, so its verdict holds for all later GPUs too.
    constexpr int distant = 999;
    std::vector<GpuRange> ranges;
    bool open = false;
    for (int number = 20; number <= distant; ++number) {
        const Version capability{number / 10, number % 10};
        const GpuVerdict verdict = judge_capability(requirements, capability);
        const bool by_ptx = verdict.fit == CodeFit::Ptx;
        if (!verdict.fails() && (!open || ranges.back().ptx != by_ptx)) {
            ranges.push_back({.from = capability, .ptx = by_ptx});
        }
        open = !verdict.fails();
        if (open) {
            ranges.back().to = number < distant ? capability : Version();
        }
    }
    return ranges;
}

Generation newest_generation_of(const Gpu& gpu) {
    return gpu.capabilities.empty() ? Generation() : generation_of(gpu.capabilities.back());
}

bool all_gpus_below(const Machine& machine, const Version& capability) {
    const auto gpus = machine.gpus_in_use();
    return !gpus.empty() && std::ranges::all_of(gpus, [&](const Gpu* gpu) {
        return !gpu->capabilities.empty() && gpu->capabilities.back() < capability;
    });
}

} // namespace cudoctor
