#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "formats/paddle/paddle_model.hpp"

// NumPy's .npy: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
namespace cudoctor {

/// Holds any float64, and also any 64-bit integer, which a double would round from 2^53 on.
using ArrayValue = long double;
static_assert(std::numeric_limits<ArrayValue>::digits >= 64);

/// Where and how a file holds an array.
struct ArrayLayout {
    std::string type; ///< As NumPy names it, or else as the file spells it.
    Shape shape;
    bool big_endian = false;
    bool fortran_order = false;
    std::uint64_t offset = 0;
};

bool starts_like_npy(std::string_view start);
/// Truncated if the file ends before its data does.
FileResult<ArrayLayout> read_npy_header(const File& file);

/// Floats, integers and bool.
bool is_number_type(std::string_view type);
/// Returns NumPy's name for a type such as float32, fp32 or f32, or an empty text. The digits count
/// bits.
std::string number_type_named(std::string_view name);
/// `bytes` holds as many elements as `values` takes.
void decode_numbers(const ArrayLayout& layout, std::string_view bytes,
                    std::span<ArrayValue> values);

} // namespace cudoctor
