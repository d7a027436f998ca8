#pragma once

#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Every framework in the environment, with what it loads alone and beside each other one.
std::vector<Consumer> collect_consumers(Collector& collector, const Python& python);

/// Fills in what is still unknown of its CUDA and cuDNN from the names that its files import.
void infer_build(Consumer& consumer);

} // namespace cudoctor
