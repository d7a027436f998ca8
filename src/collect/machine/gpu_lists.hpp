#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collect/machine/nvidia_smi.hpp"

// CUDA and NVML list different GPUs, in different orders. These functions make one list of them.
namespace cudoctor {

struct GpuLists {
    std::vector<ListedGpu> all;       ///< CUDA lists these without CUDA_VISIBLE_DEVICES.
    std::vector<ListedGpu> visible;   ///< CUDA lists these with it.
    std::vector<ListedGpu> monitored; ///< NVML or nvidia-smi lists these.
};

/// `restriction` is the value of CUDA_VISIBLE_DEVICES.
std::vector<Gpu> merge_gpu_lists(GpuLists lists, const std::optional<std::string>& restriction);
/// Marks the GPUs that the variable's numbers select. A list with a UUID leaves all as they are.
void apply_visible_list(const std::optional<std::string>& restriction, std::vector<Gpu>& gpus);

} // namespace cudoctor
