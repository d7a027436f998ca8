#pragma once

#include <optional>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Every CUDA toolkit, each once however many links lead to it. Needs the system and Python.
std::vector<Toolkit> collect_toolkits(Collector& collector, const Snapshot& snapshot);

/// None unless `folder` is the top of one.
std::optional<Toolkit> read_toolkit(Collector& collector, const std::string& folder, Origin origin);

/// The conda environments that the target draws on: its own, or else the active one.
Strings conda_prefixes(const Host& host, const Snapshot& snapshot);

} // namespace cudoctor
