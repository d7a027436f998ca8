#pragma once

#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// NVIDIA's libraries in every folder where installers or people put them, searched by a loader
/// or not. Needs the system, Python and the toolkits.
std::vector<InstalledLibrary> collect_libraries(Collector& collector, const Snapshot& snapshot);

/// The library folders of NVIDIA's wheels in one site-packages.
Strings nvidia_wheel_folders(const Host& host, const std::string& site);

} // namespace cudoctor
