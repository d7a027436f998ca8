#pragma once

#include <optional>

#include "model/requirements.hpp"

namespace cudoctor {

struct DriverShortfall {
    Version minimum;        ///< This is unknown for a CUDA beyond the table.
    bool for_ptx = false;   ///< True if the build's PTX is what needs the newer driver.
    bool obtainable = true; ///< False if no GPU in use ever got such a driver.
};

/// True if the driver is known to be too old for the cubins of that CUDA.
bool driver_is_too_old(const Driver& driver, const Version& cuda, Os os);
/// True if the GPU's generation has a last driver, and that is older than this one.
bool is_past_last_driver(const Version& driver, const Version& capability);
std::optional<DriverShortfall> judge_driver(const Requirements& requirements,
                                            const Machine& machine);

} // namespace cudoctor
