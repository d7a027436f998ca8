#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "model/machine.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// The UUID identifies the hardware, so it stays out of snapshots.
struct ListedGpu : Gpu {
    std::string uuid;
};

/// Holds the answer of one source: the CUDA library, NVML or nvidia-smi.
struct DriverAnswer {
    Probe probe;
    Version version;
    Version cuda_level;
    std::vector<ListedGpu> gpus;
};

/// Reads the table that plain `nvidia-smi` prints, in the form of any driver since 340.
DriverAnswer parse_nvidia_smi_table(std::string_view text);
DriverAnswer ask_nvidia_smi(const Host& host, std::chrono::seconds time_limit);

/// Finds `file_name` in the driver's usual folders or on PATH. Returns "" if it is in neither.
std::string find_driver_file(const Host& host, std::string_view file_name);
/// Sets the probe's outcome if the child hung or crashed, and returns true in that case.
bool record_bad_ending(const CommandResult& result, Probe& probe);

} // namespace cudoctor
