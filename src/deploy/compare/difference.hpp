#pragma once

#include "deploy/compare/array_file.hpp"
#include "model/comparison.hpp"

namespace cudoctor {

/// Fills `pair` with the difference statistics of two arrays of equal shape. Throws FormatError.
void measure_difference(const StoredArray& a, const StoredArray& b,
                        const RequestedTolerance& requested, ComparedPair& pair);

} // namespace cudoctor
