#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "base/text.hpp"
#include "formats/arrays/npy.hpp"

// What `compare` finds. B is the reference, as in numpy.isclose(A, B).
namespace cudoctor {

/// An element passes if |a - b| <= absolute + relative * |b|.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
};

/// What the user asked for. A preset stands for rounding, so it adapts to the values.
struct RequestedTolerance {
    Tolerance limits;
    bool absolute_is_preset = false;
    bool relative_is_preset = false;
};

struct Element {
    Shape index;
    ArrayValue a = 0;
    ArrayValue b = 0;
    Tolerance tolerance; ///< The one that this element was held to.
};

/// Of the elements that are NaN on neither side.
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
    // One that is absent from its folder has no layout.
    std::string path_a;
    std::string path_b;
    std::optional<ArrayLayout> a;
    std::optional<ArrayLayout> b;

    Tolerance tolerance;        ///< The widest that was applied to an element.
    std::uint64_t elements = 0; ///< 0 unless both are there, of one shape.
    std::uint64_t beyond = 0;   ///< The tolerance.
    std::uint64_t nans = 0;
    Spread absolute;
    Spread relative;              ///< Without those where only b is 0.
    std::optional<Element> worst; ///< The first with the largest absolute difference.
    std::optional<Element> first_beyond;
    std::optional<Element> first_nan;

    bool same_shape() const { return a && b && a->shape == b->shape; }
    bool passed() const { return same_shape() && beyond + nans == 0; }
};

struct Comparison {
    std::string a;
    std::string b;
    Tolerance tolerance; ///< As it was asked for.
    std::vector<ComparedPair> pairs;
    Strings skipped; ///< The names of the files in the folders that hold no outputs.
};

/// To three digits: "1.23e-05".
std::string figure_text(double value);
/// "[0, 3]: 0.25 against 0.5"
Message describe_element(const Element& element);

} // namespace cudoctor
