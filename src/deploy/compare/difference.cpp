#include "deploy/compare/difference.hpp"

#include <algorithm>
#include <cmath>

#include "deploy/compare/tiles.hpp"
#include "deploy/compare/tolerances.hpp"

namespace cudoctor {
namespace {

/// Keeps the element that comes first in C order, since the runs come in any order.
class FirstElement {
public:
    void offer(std::uint64_t place, ArrayValue a, ArrayValue b, const Tolerance& tolerance) {
        if (!element_ || place < place_) {
            place_ = place;
            element_ = {.a = a, .b = b, .tolerance = tolerance};
        }
    }

    std::optional<Element> in(const Shape& shape) const {
        std::optional<Element> element = element_;
        if (element) {
            element->index.resize(shape.size());
            auto rest = static_cast<std::int64_t>(place_);
            for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
                element->index[axis] = rest % shape[axis];
            }
        }
        return element;
    }

private:
    std::uint64_t place_ = 0;
    std::optional<Element> element_;
};

struct NotableElements {
    FirstElement worst;
    FirstElement beyond;
    FirstElement nan;
};

void count_in(Spread& spread, double difference) {
    spread.max = std::max(spread.max, difference);
    spread.sum += difference;
    ++spread.count;
}

void measure_element(std::uint64_t place, ArrayValue a, ArrayValue b, const Tolerance& tolerance,
                     NotableElements& notable, ComparedPair& pair) {
    pair.tolerance = {std::max(pair.tolerance.absolute, tolerance.absolute),
                      std::max(pair.tolerance.relative, tolerance.relative)};
    if (std::isnan(a) || std::isnan(b)) {
        notable.nan.offer(place, a, b, tolerance);
        ++pair.nans;
        return;
    }
    // Equal infinities count as no difference, although subtracting them gives NaN.
    const double difference = a == b ? 0 : static_cast<double>(std::abs(a - b));
    const double reference = std::abs(static_cast<double>(b));
    if (difference > pair.absolute.max) {
        notable.worst = {};
    }
    if (difference >= pair.absolute.max) {
        notable.worst.offer(place, a, b, tolerance);
    }
    count_in(pair.absolute, difference);
    if (difference == 0 || std::isinf(difference)) {
        count_in(pair.relative, difference);
    } else if (reference != 0) {
        count_in(pair.relative, difference / reference);
    }
    if (std::isinf(difference) ||
        difference > tolerance.absolute + tolerance.relative * reference) {
        notable.beyond.offer(place, a, b, tolerance);
        ++pair.beyond;
    }
}

} // namespace

void measure_difference(const StoredArray& a, const StoredArray& b,
                        const RequestedTolerance& requested, ComparedPair& pair) {
    const ElementTolerances tolerances(requested, a, b);
    NotableElements notable;
    pair.tolerance = {};
    for_each_run(a, b, [&](const ElementRun& run) {
        pair.elements += run.a.size();
        for (std::size_t i = 0; i < run.a.size(); ++i) {
            measure_element(run.first + i, run.a[i], run.b[i], tolerances.at(run.first + i),
                            notable, pair);
        }
    });
    pair.worst = notable.worst.in(a.layout.shape);
    pair.first_beyond = notable.beyond.in(a.layout.shape);
    pair.first_nan = notable.nan.in(a.layout.shape);
}

} // namespace cudoctor
