#pragma once

#include <optional>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns each CUDA toolkit once, even if linked twice. Needs the snapshot's system and Python.
std::vector<Toolkit> collect_toolkits(Collector& collector, const Snapshot& snapshot);

/// Returns nothing unless `folder` is the root of a toolkit.
std::optional<Toolkit> read_toolkit(Collector& collector, const std::string& folder, Origin origin);

/// Returns the file that tells later runs about a toolkit from `install cuda`. It holds the folder.
std::string record_of_toolkit(const Host& host, const std::string& folder);

/// Returns the target's own conda environment, or else the active one.
Strings conda_prefixes(const Host& host, const Snapshot& snapshot);

} // namespace cudoctor
