#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "formats/paddle/paddle_model.hpp"

// NumPy defines .npy at https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
namespace cudoctor {

/// Holds any float64, and also any 64-bit integer, which a double would round from 2^53 on.
using ArrayValue = long double;
static_assert(std::numeric_limits<ArrayValue>::digits >= 64);

struct ArrayLayout {
    std::string type; ///< The type has NumPy's name if it is known, else the file's spelling.
    Shape shape;
    bool big_endian = false;
    bool fortran_order = false;
    std::uint64_t offset = 0;
};

bool starts_like_npy(std::string_view start);
/// Fails with Truncated if the file is too short for its data.
FileResult<ArrayLayout> read_npy_header(const File& file);

/// True if `type` is a float, an integer or bool.
bool is_number_type(std::string_view type);
/// Returns NumPy's name for a type such as float32, fp32 or f32 (the digits count bits), or "".
std::string number_type_named(std::string_view name);
/// `bytes` must hold as many elements as `values` has.
void decode_numbers(const ArrayLayout& layout, std::string_view bytes,
                    std::span<ArrayValue> values);

} // namespace cudoctor
