#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "formats/arrays/npy.hpp"

// Numbers in a text: a table as numpy.savetxt or a spreadsheet saves it, or an array in brackets
// as NumPy, PyTorch and JSON print it.
namespace cudoctor {

struct NumberText {
    Shape shape;
    std::vector<ArrayValue> values; ///< The values are in C order.
    /// For each place on the last axis, whether all of its values are written as integers.
    std::vector<bool> integer_columns;
};

struct NumberTextError {
    enum class Kind : std::uint8_t { NoNumbers, NotANumber, Ambiguous, Uneven, Abridged };
    Kind kind = Kind::NoNumbers;
    std::int64_t line = 0;
    std::string text; ///< The value or the row at fault.
};

/// Skips titles, headers, comments and empty rows, and refuses all else that is not a number.
Result<NumberText, NumberTextError> parse_number_text(std::string_view utf8);

} // namespace cudoctor
