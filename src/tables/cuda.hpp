#pragma once

#include <string>
#include <vector>

#include "base/platform.hpp"
#include "base/version.hpp"
#include "formats/binary/fatbin.hpp"

namespace cudoctor {

/// The CUDA level of a driver that does not report one; unknown below the table.
Version cuda_level_of_driver(const Version& driver, Os os);
/// The oldest driver that has all of a release's features, such as compiling its PTX.
Version full_driver_for(const Version& cuda, Os os);
/// The oldest driver that runs a release's cubins. Unknown for a major beyond the table.
Version minimum_driver_for(const Version& cuda, Os os);
/// Whether a driver is known to be too old for a release's cubins. Either fact may be unknown.
bool driver_is_too_old(const Version& driver, const Version& level, const Version& cuda, Os os);

struct Generation {
    std::string name; ///< Empty beyond the table.
    Version first_cuda;
    Version last_cuda;   ///< Unknown while it is still supported.
    Version last_driver; ///< A branch; likewise.
};
Generation generation_of(const Version& capability);

enum class CodeFit : std::uint8_t { Cubin, Ptx, GpuTooOld, GpuTooNew };
/// How a GPU runs a binary with these targets, of which there must be some.
CodeFit judge_targets(const std::vector<GpuTarget>& targets, const Version& capability);

} // namespace cudoctor
