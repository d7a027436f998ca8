#pragma once

#include <string>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// Returns the newest CUDA that a driver supports, which is unknown for one older than the table.
Version cuda_level_of_driver(const Version& driver, Os os);
/// Returns the oldest driver that supports all of a CUDA release, including compiling its PTX.
Version full_driver_for(const Version& cuda, Os os);
/// Returns the oldest driver that runs a CUDA's cubins, which is unknown beyond the table.
Version minimum_driver_for(const Version& cuda, Os os);

struct Generation {
    std::string name; ///< The name is empty for a generation beyond the table.
    Version first_cuda;
    Version last_cuda;   ///< The version is unknown while CUDA still supports the generation.
    Version last_driver; ///< The last driver branch, which is unknown while support continues.
};
const Generation& generation_of(const Version& capability);

} // namespace cudoctor
