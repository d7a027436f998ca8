#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// Drops the targets that only a linked library or a few special kernels have.
std::vector<GpuTarget> significant_targets(std::vector<GpuTarget> targets);
/// Fills in the framework's GPU targets from the first of these files that has device code.
void read_gpu_targets(Collector& collector, const Strings& files, Consumer& consumer);
/// Fills in the GPU targets of the cuDNN and the TensorRT that the consumer loads.
void read_library_code(Collector& collector, Consumer& consumer);

} // namespace cudoctor
