#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "base/text.hpp"
#include "formats/arrays/npy.hpp"

// These types hold the results of `compare`. B is the reference, as in numpy.isclose(A, B).
namespace cudoctor {

/// An element passes if |a - b| <= absolute + relative * |b|.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
};

/// A preset limit allows for rounding error, so it adapts to the values. An explicit one does not.
struct RequestedTolerance {
    Tolerance limits;
    bool absolute_is_preset = false;
    bool relative_is_preset = false;
};

struct Element {
    Shape index;
    ArrayValue a = 0;
    ArrayValue b = 0;
    Tolerance tolerance;
};

/// Accumulates the differences of the elements that are NaN on neither side.
struct Spread {
    double max = 0;
    long double sum = 0;
    std::uint64_t count = 0;

    double mean() const {
        return count == 0 ? 0 : static_cast<double>(sum / static_cast<long double>(count));
    }
    void add(const Spread& other) {
        max = max < other.max ? other.max : max;
        sum += other.sum;
        count += other.count;
    }
};

struct ComparedPair {
    std::string name;
    // A file that is missing from its folder has no layout.
    std::string path_a;
    std::string path_b;
    std::optional<ArrayLayout> a;
    std::optional<ArrayLayout> b;

    Tolerance tolerance;        ///< This is the widest tolerance applied to any element.
    std::uint64_t elements = 0; ///< The count is 0 unless both arrays exist and have one shape.
    std::uint64_t beyond = 0;   ///< This counts the elements that exceed the tolerance.
    std::uint64_t nans = 0;
    Spread absolute;
    Spread relative;              ///< Elements where only b is 0 are left out.
    std::optional<Element> worst; ///< This is the first with the largest absolute difference.
    std::optional<Element> first_beyond;
    std::optional<Element> first_nan;

    bool same_shape() const { return a && b && a->shape == b->shape; }
    bool passed() const { return same_shape() && beyond + nans == 0; }
};

struct Comparison {
    std::string a;
    std::string b;
    Tolerance tolerance; ///< This is the requested tolerance, not the applied one.
    std::vector<ComparedPair> pairs;
    Strings skipped; ///< These files in the folders hold no outputs.
};

/// Formats a number to three significant digits, as in "1.23e-05".
std::string figure_text(double value);
/// Returns text such as "[0, 3]: 0.25 against 0.5".
Message describe_element(const Element& element);

} // namespace cudoctor
