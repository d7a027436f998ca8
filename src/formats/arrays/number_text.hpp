#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "formats/arrays/npy.hpp"

// Parses numbers from text: a table as numpy.savetxt or a spreadsheet saves it, or an array in
// brackets as NumPy, PyTorch and JSON print it.
namespace cudoctor {

struct NumberText {
    Shape shape;
    std::vector<ArrayValue> values; ///< The values are in C order.
    /// An element is true if all values at that index of the last axis are written as integers.
    std::vector<bool> integer_columns;
};

struct NumberTextError {
    enum class Kind : std::uint8_t { NoNumbers, NotANumber, Ambiguous, Uneven, Abridged };
    Kind kind = Kind::NoNumbers;
    std::int64_t line = 0;
    std::string text; ///< This is the value or the row that caused the error.
};

/// Skips titles, headers, comments and empty rows, and rejects anything else that is not a number.
Result<NumberText, NumberTextError> parse_number_text(std::string_view utf8);

} // namespace cudoctor
