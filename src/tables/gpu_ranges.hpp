#pragma once

#include <vector>

#include "base/version.hpp"
#include "formats/binary/fatbin.hpp"

namespace cudoctor {

/// Compute capabilities on which a program runs.
struct GpuRange {
    Version from;
    Version to;       ///< Unknown if all later ones do too.
    bool ptx = false; ///< Only once the driver has compiled its PTX.
};

/// What the parts of a program ask of a GPU.
struct GpuDemands {
    struct Code {
        std::vector<GpuTarget> targets;
        bool ptx_serves = false; ///< It is meant to run through its PTX.
    };
    std::vector<Code> codes; ///< Each must run. One without targets asks nothing.
    Version cuda;
    Version cudnn;
    Version tensorrt;
};

/// In ascending order; none if no GPU suits all the parts.
std::vector<GpuRange> gpu_ranges(const GpuDemands& demands);
/// Null if none holds it.
const GpuRange* range_holding(const std::vector<GpuRange>& ranges, const Version& capability);

} // namespace cudoctor
