#include "deploy/compare/tolerances.hpp"

#include <algorithm>
#include <cmath>

#include "deploy/compare/tiles.hpp"

namespace cudoctor {
namespace {

/// A last axis up to this length is treated as table columns. A longer one may be softmax classes.
constexpr std::uint64_t column_limit = 64;
constexpr std::uint64_t row_limit = 1U << 18U;
/// No preset is stricter than this, which is about the smallest step of a float16.
constexpr double smallest_difference = 1e-7;

/// Describes the finite values of one side.
struct ValueRange {
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
    double sum = 0;

    void add(double value) {
        if (std::isfinite(value)) {
            least = std::min(least, value);
            most = std::max(most, value);
            sum += value;
        }
    }
    double magnitude() const { return std::max({-least, most, 0.0}); }
    double width() const { return std::max(most - least, 0.0); }
    bool is_distribution() const { return least >= 0 && std::abs(sum - 1) < 0.02; }
};

struct RangePair {
    ValueRange a;
    ValueRange b;
};

struct Column {
    bool whole = true; ///< True if both sides have only whole numbers in this column.
    ArrayValue magnitude = 0;
};

struct Profile {
    RangePair all;
    std::vector<RangePair> rows;
    std::vector<Column> columns;
};

std::uint64_t last_axis_of(Shape shape) {
    std::erase(shape, 1);
    return shape.empty() ? 1 : static_cast<std::uint64_t>(shape.back());
}

void read_profile(const StoredArray& a, const StoredArray& b, std::uint64_t row_length,
                  Profile& profile) {
    for_each_run(a, b, [&](const ElementRun& run) {
        for (std::size_t i = 0; i < run.a.size(); ++i) {
            const auto x = static_cast<double>(run.a[i]);
            const auto y = static_cast<double>(run.b[i]);
            profile.all.a.add(x);
            profile.all.b.add(y);
            if (!profile.rows.empty()) {
                RangePair& row = profile.rows[(run.first + i) / row_length];
                row.a.add(x);
                row.b.add(y);
            }
            if (Column& column = profile.columns[(run.first + i) % profile.columns.size()];
                column.whole) {
                column.whole = x == std::floor(x) && y == std::floor(y);
                column.magnitude =
                    std::max({column.magnitude, std::abs(run.a[i]), std::abs(run.b[i])});
            }
        }
    });
}

Tolerance adapt(const RequestedTolerance& requested, const RangePair& range, bool many) {
    Tolerance tolerance = requested.limits;
    const double magnitude = std::max(range.a.magnitude(), range.b.magnitude());
    if (requested.absolute_is_preset) {
        tolerance.absolute =
            std::clamp(2 * magnitude * tolerance.absolute, smallest_difference, tolerance.absolute);
    }
    // A constant array compared with a varied one indicates a dead output, unless rounding on
    // storage could have made it constant. A tenth of the preset covers that rounding.
    const double storing = tolerance.relative / 10;
    const auto [narrower, wider] = std::minmax({range.a.width(), range.b.width()});
    if (requested.absolute_is_preset && requested.relative_is_preset && many && narrower == 0 &&
        wider > 2 * storing * magnitude) {
        return {smallest_difference, storing};
    }
    return tolerance;
}

bool is_written_as_integers(const StoredArray& array, std::size_t column, std::size_t columns) {
    const std::vector<bool>& flags = array.text.integer_columns;
    return flags.size() == columns && flags[column];
}

/// Class numbers are often stored as floats, but large or 16-bit floats can be whole by chance.
bool holds_integers(const Column& column, const StoredArray& a, const StoredArray& b) {
    constexpr ArrayValue whole_by_chance = 1U << 17U;
    return column.whole && column.magnitude < whole_by_chance &&
           std::max(element_size(a.layout.type), element_size(b.layout.type)) > 2;
}

} // namespace

ElementTolerances::ElementTolerances(const RequestedTolerance& requested, const StoredArray& a,
                                     const StoredArray& b)
    : rows_{requested.limits}, exact_columns_{false} {
    const bool is_preset = requested.absolute_is_preset && requested.relative_is_preset;
    if (is_preset && (!has_text(a.layout.type, "float") || !has_text(b.layout.type, "float"))) {
        exact_columns_ = {true};
        return;
    }
    const std::uint64_t count = byte_size("int8", a.layout.shape);
    if (!requested.absolute_is_preset || count == 0) {
        return;
    }
    row_length_ = last_axis_of(a.layout.shape);
    const bool is_table = row_length_ <= column_limit;
    Profile profile;
    profile.rows.resize(is_table || count / row_length_ > row_limit ? 0 : count / row_length_);
    profile.columns.resize(is_table ? row_length_ : 1);
    read_profile(a, b, row_length_, profile);

    const Tolerance overall = adapt(requested, profile.all, count > column_limit);
    rows_.assign(std::max<std::size_t>(profile.rows.size(), 1), overall);
    // A row with one high probability must not widen the tolerance of a row of small ones.
    for (std::size_t i = 0; i < profile.rows.size(); ++i) {
        if (const RangePair& row = profile.rows[i];
            row.a.is_distribution() || row.b.is_distribution()) {
            rows_[i] = adapt(requested, row, true);
        }
    }
    const std::size_t columns = profile.columns.size();
    exact_columns_.assign(columns, false);
    for (std::size_t i = 0; is_preset && i < columns; ++i) {
        const bool written =
            is_written_as_integers(a, i, columns) || is_written_as_integers(b, i, columns);
        exact_columns_[i] =
            holds_integers(profile.columns[i], a, b) || (written && profile.columns[i].whole);
    }
}

Tolerance ElementTolerances::at(std::uint64_t place) const {
    if (exact_columns_[place % exact_columns_.size()]) {
        return {};
    }
    return rows_.size() == 1 ? rows_.front() : rows_[place / row_length_];
}

} // namespace cudoctor
