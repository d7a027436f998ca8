#pragma once

#include <functional>

#include "deploy/compare/array_file.hpp"

namespace cudoctor {

/// A run holds elements of two arrays that are consecutive in C order.
struct ElementRun {
    std::uint64_t first = 0; ///< The run starts at this index in C order.
    std::span<const ArrayValue> a;
    std::span<const ArrayValue> b;
};

/// Visits all elements of two arrays of one shape, with a few megabytes of each in memory at a
/// time. The runs come in no particular order. Throws FormatError.
void for_each_run(const StoredArray& a, const StoredArray& b,
                  const std::function<void(const ElementRun&)>& visit);

} // namespace cudoctor
