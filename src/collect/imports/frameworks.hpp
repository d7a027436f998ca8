#pragma once

#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns every framework in the environment, with what it loads alone and after each other one.
std::vector<Consumer> collect_consumers(Collector& collector, const Python& python);

/// Infers the consumer's CUDA and cuDNN, if still unknown, from the names that its files import.
void infer_build(Consumer& consumer);

} // namespace cudoctor
