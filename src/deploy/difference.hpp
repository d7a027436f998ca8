#pragma once

#include "model/comparison.hpp"

namespace cudoctor {

/// Fills in the figures of a pair of one shape, with a few megabytes of either file in memory at a
/// time. Throws FormatError.
void measure_difference(const File& a, const File& b, ComparedPair& pair);

} // namespace cudoctor
