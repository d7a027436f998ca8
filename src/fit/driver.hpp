#pragma once

#include <optional>

#include "model/requirements.hpp"

namespace cudoctor {

struct DriverShortfall {
    Version minimum;        ///< The version is unknown for a CUDA newer than the table.
    bool for_ptx = false;   ///< True if the build needs the newer driver to compile its PTX.
    bool obtainable = true; ///< False if no GPU in use is supported by such a driver.
};

/// Returns the CUDA major, or before 11 the release: only later minors are compatible.
inline Version cuda_series(const Version& cuda) { return cuda.first(cuda.major() < 11 ? 2 : 1); }
/// True if the driver is known to be too old for the cubins of that CUDA.
bool driver_is_too_old(const Driver& driver, const Version& cuda, Os os);
/// True if support for the GPU's generation ended with a branch older than this driver.
bool is_past_last_driver(const Version& driver, const Version& capability);
std::optional<DriverShortfall> judge_driver(const Requirements& requirements,
                                            const Machine& machine);

/// Returns the oldest driver branch that can know the GPU's generation.
Version first_driver_for(const Gpu& gpu, Os os);
/// True if the driver has dropped the GPU, or came out before it.
bool driver_lacks_gpu(const Version& driver, const Gpu& gpu, Os os);

} // namespace cudoctor
