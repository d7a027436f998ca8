#pragma once

#include <string>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// The CUDA level of a driver that does not report one; unknown below the table.
Version cuda_level_of_driver(const Version& driver, Os os);
/// The oldest driver that has all of a release's features, such as compiling its PTX.
Version full_driver_for(const Version& cuda, Os os);
/// The oldest driver that runs a release's cubins. Unknown for a major beyond the table.
Version minimum_driver_for(const Version& cuda, Os os);

struct Generation {
    std::string name; ///< Empty beyond the table.
    Version first_cuda;
    Version last_cuda;   ///< Unknown while it is still supported.
    Version last_driver; ///< A branch; likewise.
};
const Generation& generation_of(const Version& capability);

} // namespace cudoctor
