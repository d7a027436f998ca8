#pragma once

#include <chrono>

#include "collect/collector.hpp"

namespace cudoctor {

/// Fills in the adapters, the driver and the GPUs. `time_limit` is for each child process.
void collect_driver(Collector& collector, std::chrono::seconds time_limit, Snapshot& snapshot);

} // namespace cudoctor
