#include "model/comparison.hpp"

#include <cmath>

#include <fmt/format.h>

#include "formats/paddle/paddle_model.hpp"

namespace cudoctor {
namespace {

/// Writes an integer in full, so that two which differ in the last digit do not look equal.
std::string value_text(ArrayValue value) {
    if (value == std::floor(value) && value >= -0x1p63L && value < 0x1p64L) {
        return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                         : std::to_string(static_cast<std::uint64_t>(value));
    }
    return fmt::format("{:.8g}", static_cast<double>(value));
}

} // namespace

std::string figure_text(double value) { return fmt::format("{:.3g}", value); }

Message describe_element(const Element& element) {
    return Message("compare.element")
        .with("index", shape_text(element.index))
        .with("a", value_text(element.a))
        .with("b", value_text(element.b));
}

} // namespace cudoctor
