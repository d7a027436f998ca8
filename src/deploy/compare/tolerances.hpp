#pragma once

#include <vector>

#include "deploy/compare/array_file.hpp"
#include "model/comparison.hpp"

namespace cudoctor {

/// Gives the tolerance of each element of two arrays of equal shape. A preset allows only for
/// rounding: it shrinks with the values, and requires class numbers and indices to match exactly.
class ElementTolerances {
public:
    /// Reads both arrays if the tolerance is a preset. Throws FormatError.
    ElementTolerances(const RequestedTolerance& requested, const StoredArray& a,
                      const StoredArray& b);

    /// `place` is the element's index in C order.
    Tolerance at(std::uint64_t place) const;

private:
    std::uint64_t row_length_ = 1;
    std::vector<Tolerance> rows_;     ///< There is one entry in total, or one per row.
    std::vector<bool> exact_columns_; ///< There is one entry in total, or one per column.
};

} // namespace cudoctor
