#pragma once

#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Finds the leftover files of each framework that is not among the `found` ones.
std::vector<FrameworkRemains> find_framework_remains(Collector& collector, const Python& python,
                                                     const std::vector<Consumer>& found);

} // namespace cudoctor
