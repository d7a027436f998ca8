#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/context.hpp"
#include "model/inspection.hpp"

// These functions choose the folder for an NVIDIA archive. Each throws Failure.
namespace cudoctor {

/// The fields hold the user's --into and --cuda options. Either may be unset.
struct DestinationRequest {
    std::string into;
    Version cuda;
};

/// Returns the requested folder, or else the toolkits, with the best first.
std::vector<Destination> possible_destinations(const Host& host, const Snapshot& snapshot,
                                               const DestinationRequest& wanted);
/// Returns the first destination that fits the archive.
Destination choose_destination(const std::vector<Destination>& possible, const InspectedFile& file,
                               Os os);
Refusal no_fitting_toolkit(const std::vector<Destination>& possible, const std::string& subject,
                           const Version& cuda);

} // namespace cudoctor
