#pragma once

#include <vector>

#include "deploy/compare/array_file.hpp"
#include "model/comparison.hpp"

namespace cudoctor {

/// The tolerance of each element of two arrays of one shape. A preset allows for rounding and no
/// more: it shrinks with the values, and does not turn one class or index into another.
class ElementTolerances {
public:
    /// Reads both arrays if the tolerance is a preset. Throws FormatError.
    ElementTolerances(const RequestedTolerance& requested, const StoredArray& a,
                      const StoredArray& b);

    /// `place` counts in C order.
    Tolerance at(std::uint64_t place) const;

private:
    std::uint64_t row_length_ = 1;
    std::vector<Tolerance> rows_;     ///< Has one entry for all, or one for each row.
    std::vector<bool> exact_columns_; ///< Has one entry for all, or one for each column.
};

} // namespace cudoctor
