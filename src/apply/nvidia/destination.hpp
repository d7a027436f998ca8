#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/context.hpp"
#include "model/inspection.hpp"

// Which folder an archive of NVIDIA's goes into. Each function throws Failure.
namespace cudoctor {

/// What the user has said of it. Either may be unknown.
struct DestinationRequest {
    std::string into;
    Version cuda;
};

/// The best first: the wished folder, or else the toolkits.
std::vector<Destination> possible_destinations(const Host& host, const Snapshot& snapshot,
                                               const DestinationRequest& wanted);
/// The first that fits the archive.
Destination choose_destination(const std::vector<Destination>& possible, const InspectedFile& file,
                               Os os);
Refusal no_fitting_toolkit(const std::vector<Destination>& possible, const std::string& subject,
                           const Version& cuda);

} // namespace cudoctor
