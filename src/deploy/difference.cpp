#include "deploy/difference.hpp"

#include <algorithm>
#include <cmath>

#include "formats/reader.hpp"

namespace cudoctor {
namespace {

using Sizes = std::vector<std::uint64_t>;
using Axes = std::vector<std::size_t>; ///< The fastest first.

Axes axes_of(std::size_t rank, bool fortran_order) {
    Axes axes(rank);
    for (std::size_t i = 0; i < rank; ++i) {
        axes[i] = fortran_order ? i : rank - 1 - i;
    }
    return axes;
}

Sizes strides_of(const Sizes& sizes, const Axes& axes) {
    Sizes strides(sizes.size());
    std::uint64_t stride = 1;
    for (const std::size_t axis : axes) {
        strides[axis] = stride;
        stride *= sizes[axis];
    }
    return strides;
}

std::uint64_t product(const Sizes& sizes) {
    std::uint64_t count = 1;
    for (const std::uint64_t size : sizes) {
        count *= size;
    }
    return count;
}

/// Widens a tile until it is made of runs of about `length` elements of a file in this order.
void widen(Sizes& tile, const Sizes& shape, const Axes& axes, std::uint64_t length) {
    for (const std::size_t axis : axes) {
        tile[axis] = std::max(tile[axis], std::min(shape[axis], length));
        length = std::max<std::uint64_t>(length / shape[axis], 1);
    }
}

/// A part of an array that is a range on each axis.
struct Tile {
    Sizes start;
    Sizes extent;
};

class TileReader {
public:
    TileReader(const File& file, const ArrayLayout& layout, Sizes shape)
        : file_(&file), layout_(&layout), shape_(std::move(shape)),
          axes_(axes_of(shape_.size(), layout.fortran_order)), strides_(strides_of(shape_, axes_)) {
    }

    /// In C order.
    const std::vector<double>& read(const Tile& tile) {
        const std::uint64_t width = element_size(layout_->type);
        const std::uint64_t count = product(tile.extent);
        std::uint64_t run = 1;
        for (const std::size_t axis : axes_) {
            run *= tile.extent[axis];
            if (tile.extent[axis] != shape_[axis]) {
                break;
            }
        }
        bytes_.resize(count * width);
        for (std::uint64_t done = 0; done < count; done += run) {
            std::uint64_t offset = 0;
            std::uint64_t rest = done;
            for (const std::size_t axis : axes_) {
                offset += (tile.start[axis] + rest % tile.extent[axis]) * strides_[axis];
                rest /= tile.extent[axis];
            }
            require(file_->read_at(layout_->offset + offset * width,
                                   std::span(bytes_).subspan(done * width, run * width)),
                    FileError::ReadFailed);
        }
        values_.resize(count);
        decode_numbers(*layout_, bytes_, values_);
        return layout_->fortran_order ? transposed(tile.extent) : values_;
    }

private:
    const std::vector<double>& transposed(const Sizes& extent) {
        const Sizes strides = strides_of(extent, axes_of(extent.size(), false));
        Sizes index(extent.size());
        reordered_.resize(values_.size());
        std::uint64_t place = 0;
        for (const double value : values_) {
            reordered_[place] = value;
            for (std::size_t axis = 0; axis < extent.size(); ++axis) {
                place += strides[axis];
                if (++index[axis] < extent[axis]) {
                    break;
                }
                place -= strides[axis] * extent[axis];
                index[axis] = 0;
            }
        }
        return reordered_;
    }

    const File* file_;
    const ArrayLayout* layout_;
    Sizes shape_;
    Axes axes_;
    Sizes strides_;
    std::string bytes_;
    std::vector<double> values_;
    std::vector<double> reordered_;
};

struct TileFigures {
    Spread absolute;
    Spread relative;
    std::optional<std::size_t> worst;
    std::optional<std::size_t> first_beyond;
    std::optional<std::size_t> first_nan;
};

void count_in(Spread& spread, double difference) {
    spread.max = std::max(spread.max, difference);
    spread.sum += difference;
    ++spread.count;
}

TileFigures measure_tile(const std::vector<double>& as, const std::vector<double>& bs,
                         ComparedPair& pair) {
    TileFigures figures;
    for (std::size_t i = 0; i < as.size(); ++i) {
        const double a = as[i];
        const double b = bs[i];
        if (std::isnan(a) || std::isnan(b)) {
            figures.first_nan = figures.first_nan.value_or(i);
            ++pair.nans;
            continue;
        }
        const double difference = a == b ? 0 : std::abs(a - b); // Equal infinities agree.
        if (!figures.worst || difference > figures.absolute.max) {
            figures.worst = i;
        }
        count_in(figures.absolute, difference);
        if (difference == 0 || std::isinf(difference)) {
            count_in(figures.relative, difference);
        } else if (b != 0) {
            count_in(figures.relative, difference / std::abs(b));
        }
        if (std::isinf(difference) ||
            difference > pair.tolerance.absolute + pair.tolerance.relative * std::abs(b)) {
            figures.first_beyond = figures.first_beyond.value_or(i);
            ++pair.beyond;
        }
    }
    return figures;
}

void add_tile(const Tile& tile, const std::vector<double>& as, const std::vector<double>& bs,
              ComparedPair& pair) {
    const TileFigures figures = measure_tile(as, bs, pair);
    // Tiles do not come in C order, in which the first of equals counts.
    const auto keep_first = [&](std::optional<std::size_t> place, std::optional<Element>& first) {
        if (!place) {
            return;
        }
        Element element{Shape(tile.start.size()), as[*place], bs[*place]};
        std::uint64_t rest = *place;
        for (const std::size_t axis : axes_of(tile.start.size(), false)) {
            element.index[axis] =
                static_cast<std::int64_t>(tile.start[axis] + rest % tile.extent[axis]);
            rest /= tile.extent[axis];
        }
        if (!first || element.index < first->index) {
            first = std::move(element);
        }
    };
    if (figures.absolute.max > pair.absolute.max) {
        pair.worst.reset();
    }
    keep_first(figures.absolute.max >= pair.absolute.max ? figures.worst : std::nullopt,
               pair.worst);
    keep_first(figures.first_beyond, pair.first_beyond);
    keep_first(figures.first_nan, pair.first_nan);
    pair.absolute.add(figures.absolute);
    pair.relative.add(figures.relative);
}

} // namespace

void measure_difference(const File& a, const File& b, ComparedPair& pair) {
    const ArrayLayout& first = pair.a.value();
    const ArrayLayout& second = pair.b.value();
    const Sizes shape(first.shape.begin(), first.shape.end());
    pair.elements = product(shape);
    if (pair.elements == 0) {
        return;
    }
    // Files in two orders are read in squares, so that both get long runs.
    const std::uint64_t run = first.fortran_order == second.fortran_order ? 1U << 16U : 1U << 9U;
    Sizes step(shape.size(), 1);
    widen(step, shape, axes_of(shape.size(), first.fortran_order), run);
    widen(step, shape, axes_of(shape.size(), second.fortran_order), run);

    TileReader reader_a(a, first, shape);
    TileReader reader_b(b, second, shape);
    const Axes axes = axes_of(shape.size(), first.fortran_order);
    Tile tile{Sizes(shape.size()), step};
    for (bool more = true; more;) {
        for (const std::size_t axis : axes) {
            tile.extent[axis] = std::min(step[axis], shape[axis] - tile.start[axis]);
        }
        add_tile(tile, reader_a.read(tile), reader_b.read(tile), pair);
        more = std::ranges::any_of(axes, [&](std::size_t axis) {
            const std::uint64_t next = tile.start[axis] + step[axis];
            tile.start[axis] = next < shape[axis] ? next : 0;
            return tile.start[axis] != 0;
        });
    }
}

} // namespace cudoctor
