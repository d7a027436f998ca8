#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "model/machine.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// What one way of asking the driver brought.
struct DriverAnswer {
    Probe probe;
    Version version;
    Version cuda_level;
    std::vector<Gpu> gpus;
};

/// Reads the table that plain `nvidia-smi` prints, in the form of any driver since 340.
DriverAnswer parse_nvidia_smi_table(std::string_view text);
DriverAnswer ask_nvidia_smi(const Host& host, std::chrono::seconds time_limit);

/// Where the driver's installer puts `file_name` on Windows, or a copy on PATH; empty if nowhere.
std::string find_driver_file(const Host& host, std::string_view file_name);
/// Sets the outcome of a child that hung or crashed, and says whether it did.
bool record_bad_ending(const CommandResult& result, Probe& probe);

} // namespace cudoctor
