#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// Runs neither compiler: their versions are in their paths. Needs the toolkits.
Compilers collect_compilers(Collector& collector, const Snapshot& snapshot);

} // namespace cudoctor
