#pragma once

#include <optional>
#include <vector>

#include "fit/companions.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

/// Describes the anchor that an add-on's wheel is compared with.
struct AnchorFacts {
    Release release;
    std::optional<bool> new_cxx_abi;
    const AnchorLinks* links = nullptr; ///< This is null unless the anchor's files were read.
    std::vector<int> cuda_runtimes;     ///< The machine has the runtimes of these CUDA majors too.
};

/// Returns each reason why the add-on does not suit the anchor.
std::vector<CompanionFault> find_addon_faults(const InspectedFile& file, const AnchorFacts& anchor);

} // namespace cudoctor
