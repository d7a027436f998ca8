#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns the files that the consumer loads for each stem in turn. A `major` of 0 allows any.
Strings loaded_files(const Consumer& consumer, const Strings& stems, int major = 0);
/// Drops the targets that only a linked library or a few special kernels have.
std::vector<GpuTarget> significant_targets(std::vector<GpuTarget> targets);
/// Fills in the framework's GPU targets from the first of these files that has device code.
void read_gpu_targets(Collector& collector, const Strings& files, Consumer& consumer);
/// Fills in the GPU targets of the cuDNN and the TensorRT that the consumer loads.
void read_library_code(Collector& collector, Consumer& consumer);

} // namespace cudoctor
