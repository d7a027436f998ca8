#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// Reads the compilers' versions from their paths and runs nothing. Needs `snapshot.toolkits`.
Compilers collect_compilers(Collector& collector, const Snapshot& snapshot);

} // namespace cudoctor
