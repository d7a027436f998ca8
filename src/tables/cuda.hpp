#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.hpp"
#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// Returns the newest CUDA that a driver supports, which is unknown for one older than the table.
Version cuda_level_of_driver(const Version& driver, Os os);
/// Returns the oldest driver that supports all of a CUDA release, including compiling its PTX.
Version full_driver_for(const Version& cuda, Os os);
/// Returns the oldest driver that runs a CUDA's cubins, which is unknown beyond the table.
Version minimum_driver_for(const Version& cuda, Os os);

/// The driver is given this long for each GPU that it has to start.
constexpr int seconds_to_start_gpu = 4;

/// NVIDIA's Linux driver comes with open or with proprietary kernel modules.
enum class ModuleKind : std::uint8_t { Unknown, Open, Closed };
constexpr auto names_of(ModuleKind /*tag*/) { return enum_names("unknown", "open", "closed"); }

struct Generation {
    std::string name; ///< The name is empty for a generation beyond the table.
    Version first_cuda;
    Version last_cuda;   ///< The version is unknown while CUDA still supports the generation.
    Version last_driver; ///< The last driver branch, which is unknown while support continues.
    ModuleKind module_kind = ModuleKind::Unknown; ///< The kind is unknown if both kinds work.
};
const Generation& generation_of(const Version& capability);

} // namespace cudoctor
