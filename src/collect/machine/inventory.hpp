#pragma once

#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Finds NVIDIA's libraries in every folder where installers or people put them, even if no loader
/// searches it. `snapshot` must have the system, the Python and the toolkits.
std::vector<InstalledLibrary> collect_libraries(Collector& collector, const Snapshot& snapshot);

Strings nvidia_wheel_folders(const Host& host, const std::string& site);

} // namespace cudoctor
