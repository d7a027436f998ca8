#include "formats/arrays/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "formats/byte_source.hpp"

namespace cudoctor {
namespace {

double from_half(std::uint16_t bits) {
    const auto exponent = static_cast<int>(bits >> 10U & 0x1FU);
    const double fraction = bits & 0x3FFU;
    double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 0x1F) {
        size = fraction == 0 ? std::numeric_limits<double>::infinity()
                             : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & 0x8000U) != 0 ? -size : size;
}

enum class Half : std::uint16_t {};
enum class BrainFloat : std::uint16_t {};
enum class Flag : std::uint8_t {};

ArrayValue to_value(Half value) { return from_half(static_cast<std::uint16_t>(value)); }
ArrayValue to_value(BrainFloat value) {
    return std::bit_cast<float>(std::uint32_t{static_cast<std::uint16_t>(value)} << 16U);
}
ArrayValue to_value(Flag value) { return value == Flag{} ? 0 : 1; }
ArrayValue to_value(auto value) { return static_cast<ArrayValue>(value); }

template <typename Number>
void decode(std::string_view bytes, bool big_endian, std::span<ArrayValue> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        std::array<char, sizeof(Number)> element{};
        std::copy_n(&bytes[i * sizeof(Number)], sizeof(Number), element.begin());
        if (big_endian) {
            std::ranges::reverse(element);
        }
        values[i] = to_value(std::bit_cast<Number>(element));
    }
}

struct NumberType {
    std::string_view code;
    std::string_view name;
    void (*decode)(std::string_view, bool, std::span<ArrayValue>);
};
constexpr std::array<NumberType, 13> number_types{{{"f2", "float16", decode<Half>},
                                                   {"bfloat16", "bfloat16", decode<BrainFloat>},
                                                   {"f4", "float32", decode<float>},
                                                   {"f8", "float64", decode<double>},
                                                   {"i1", "int8", decode<std::int8_t>},
                                                   {"i2", "int16", decode<std::int16_t>},
                                                   {"i4", "int32", decode<std::int32_t>},
                                                   {"i8", "int64", decode<std::int64_t>},
                                                   {"u1", "uint8", decode<std::uint8_t>},
                                                   {"u2", "uint16", decode<std::uint16_t>},
                                                   {"u4", "uint32", decode<std::uint32_t>},
                                                   {"u8", "uint64", decode<std::uint64_t>},
                                                   {"b1", "bool", decode<Flag>}}};

/// Returns the text after `key` and its colon in a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
    const std::string_view value = trim(after(after(header, key), ":"));
    require(!value.empty());
    return value;
}

Shape parse_shape(std::string_view value) {
    constexpr std::size_t rank_limit = 64;
    require(value.starts_with('(') && has_text(value, ")"));
    Shape shape;
    // Python 2 wrote sizes with a suffix, as in 3L.
    for (const auto& size : split_words(before(value.substr(1), ")"), ", L")) {
        shape.push_back(parse_integer(size).value_or(-1));
        require(shape.back() >= 0 && shape.size() <= rank_limit);
    }
    return shape;
}

} // namespace

bool starts_like_npy(std::string_view start) { return start.starts_with("\x93NUMPY"); }

FileResult<ArrayLayout> read_npy_header(const File& file) {
    constexpr std::uint64_t header_limit = 1U << 20U;
    return guarded([&] {
        Reader reader(view_of(file));
        require(reader.size() >= 6 && starts_like_npy(reader.bytes({0, 6})),
                FileError::WrongFormat);
        const bool first_version = reader.u8(6) == 1;
        const ByteRange range{first_version ? 10U : 12U,
                              first_version ? reader.u16(8) : reader.u32(8)};
        require(range.size <= header_limit);
        const std::string header = replace_all(reader.bytes(range), "\"", "'");
        const std::string_view description = value_of(header, "'descr'");
        ArrayLayout layout{.type = std::string(before(description.substr(1),
                                                      description.starts_with('[') ? "]" : "'")),
                           .shape = parse_shape(value_of(header, "'shape'")),
                           .fortran_order = value_of(header, "'fortran_order'").starts_with("True"),
                           .offset = range.offset + range.size};
        layout.big_endian = layout.type.starts_with('>');
        const auto type =
            std::ranges::find(number_types, trim(layout.type, "<>|="), &NumberType::code);
        if (type != number_types.end()) {
            layout.type = type->name;
        }
        require(!is_number_type(layout.type) ||
                    reader.holds({layout.offset, byte_size(layout.type, layout.shape)}),
                FileError::Truncated);
        return layout;
    });
}

bool is_number_type(std::string_view type) {
    return std::ranges::count(number_types, type, &NumberType::name) > 0;
}

std::string number_type_named(std::string_view name) {
    const std::string text = lower(name);
    const std::size_t digits = std::min(text.find_first_of("123456789"), text.size());
    for (const auto& [abbreviation, kind] :
         {std::pair("f", "float"), std::pair("fp", "float"), std::pair("bf", "bfloat"),
          std::pair("i", "int"), std::pair("u", "uint")}) {
        if (std::string type = kind + text.substr(digits);
            text.substr(0, digits) == abbreviation && is_number_type(type)) {
            return type;
        }
    }
    return is_number_type(text) ? text : "";
}

void decode_numbers(const ArrayLayout& layout, std::string_view bytes,
                    std::span<ArrayValue> values) {
    std::ranges::find(number_types, layout.type, &NumberType::name)
        ->decode(bytes, layout.big_endian, values);
}

} // namespace cudoctor
