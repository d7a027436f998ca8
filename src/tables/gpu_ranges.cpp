#include "tables/gpu_ranges.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "tables/cuda.hpp"
#include "tables/libraries.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

CodeFit worst_fit(const GpuDemands& demands, const Version& capability) {
    const Version last_cuda = generation_of(capability).last_cuda;
    if (capability < minimum_capability_of_cudnn(demands.cudnn) ||
        capability < minimum_capability_of_tensorrt(demands.tensorrt) ||
        (last_cuda.known() && demands.cuda > last_cuda)) {
        return CodeFit::GpuTooOld;
    }
    CodeFit worst = CodeFit::Cubin;
    for (const auto& [targets, ptx_serves] : demands.codes) {
        const CodeFit fit = targets.empty() ? CodeFit::Cubin : judge_targets(targets, capability);
        worst = std::max(worst, fit == CodeFit::Ptx && ptx_serves ? CodeFit::Cubin : fit);
    }
    return worst;
}

} // namespace

std::vector<GpuRange> gpu_ranges(const GpuDemands& demands) {
    // No code is for this generation, so what holds for it holds for all later ones.
    constexpr int distant = 999;
    std::vector<GpuRange> ranges;
    bool open = false;
    for (int number = 20; number <= distant; ++number) {
        const Version capability{number / 10, number % 10};
        const CodeFit fit = worst_fit(demands, capability);
        const bool runs = fit <= CodeFit::Ptx;
        if (runs && (!open || ranges.back().ptx != (fit == CodeFit::Ptx))) {
            ranges.push_back({.from = capability, .ptx = fit == CodeFit::Ptx});
        }
        if (runs) {
            ranges.back().to = number < distant ? capability : Version();
        }
        open = runs;
    }
    return ranges;
}

const GpuRange* range_holding(const std::vector<GpuRange>& ranges, const Version& capability) {
    return find_first(ranges, [&](const GpuRange& range) {
        return capability >= range.from && (!range.to.known() || capability <= range.to);
    });
}

} // namespace cudoctor
