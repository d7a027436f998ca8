#include "deploy/compare/tiles.hpp"

#include <algorithm>
#include <numeric>

namespace cudoctor {
namespace {

using Sizes = std::vector<std::uint64_t>;
using Axes = std::vector<std::size_t>; ///< The fastest-varying axis comes first.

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
    return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies());
}

/// Widens a tile until its contiguous runs, in the order of `axes`, have about `length` elements.
void widen(Sizes& tile, const Sizes& shape, const Axes& axes, std::uint64_t length) {
    for (const std::size_t axis : axes) {
        tile[axis] = std::max(tile[axis], std::min(shape[axis], length));
        length = std::max<std::uint64_t>(length / shape[axis], 1);
    }
}

/// A tile is a rectangular block of an array.
struct Tile {
    Sizes start;
    Sizes extent;
};

/// Calls `take` for each stretch of the tile that is contiguous in the given order, with its place
/// in the array, its place in the tile, and its length.
template <typename Take>
void for_each_stretch(const Tile& tile, const Sizes& shape, bool fortran_order, Take take) {
    const Axes axes = axes_of(shape.size(), fortran_order);
    const Sizes strides = strides_of(shape, axes);
    std::uint64_t length = 1;
    for (const std::size_t axis : axes) {
        length *= tile.extent[axis];
        if (tile.extent[axis] != shape[axis]) {
            break;
        }
    }
    const std::uint64_t count = product(tile.extent);
    for (std::uint64_t done = 0; done < count; done += length) {
        std::uint64_t offset = 0;
        std::uint64_t rest = done;
        for (const std::size_t axis : axes) {
            offset += (tile.start[axis] + rest % tile.extent[axis]) * strides[axis];
            rest /= tile.extent[axis];
        }
        take(offset, done, length);
    }
}

class TileReader {
public:
    TileReader(const StoredArray& array, Sizes shape) : array_(&array), shape_(std::move(shape)) {}

    /// Returns the tile's values in C order.
    const std::vector<ArrayValue>& read(const Tile& tile) {
        const bool fortran_order = array_->layout.fortran_order;
        values_.resize(product(tile.extent));
        for_each_stretch(tile, shape_, fortran_order,
                         [&](std::uint64_t in_array, std::uint64_t in_tile, std::uint64_t length) {
                             array_->read(in_array, std::span(values_).subspan(in_tile, length));
                         });
        return fortran_order ? transposed(tile.extent) : values_;
    }

private:
    const std::vector<ArrayValue>& transposed(const Sizes& extent) {
        const Sizes strides = strides_of(extent, axes_of(extent.size(), false));
        Sizes index(extent.size());
        reordered_.resize(values_.size());
        std::uint64_t place = 0;
        for (const ArrayValue value : values_) {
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

    const StoredArray* array_;
    Sizes shape_;
    std::vector<ArrayValue> values_;
    std::vector<ArrayValue> reordered_;
};

} // namespace

void for_each_run(const StoredArray& a, const StoredArray& b,
                  const std::function<void(const ElementRun&)>& visit) {
    const Sizes shape(a.layout.shape.begin(), a.layout.shape.end());
    if (product(shape) == 0) {
        return;
    }
    // If the storage orders differ, the tiles are square, so that both files get long reads.
    const std::uint64_t run =
        a.layout.fortran_order == b.layout.fortran_order ? 1U << 16U : 1U << 9U;
    const Axes axes = axes_of(shape.size(), a.layout.fortran_order);
    Sizes step(shape.size(), 1);
    widen(step, shape, axes, run);
    widen(step, shape, axes_of(shape.size(), b.layout.fortran_order), run);

    TileReader reader_a(a, shape);
    TileReader reader_b(b, shape);
    Tile tile{Sizes(shape.size()), step};
    for (bool more = true; more;) {
        for (const std::size_t axis : axes) {
            tile.extent[axis] = std::min(step[axis], shape[axis] - tile.start[axis]);
        }
        const std::span<const ArrayValue> as = reader_a.read(tile);
        const std::span<const ArrayValue> bs = reader_b.read(tile);
        for_each_stretch(
            tile, shape, false,
            [&](std::uint64_t in_array, std::uint64_t in_tile, std::uint64_t length) {
                visit({in_array, as.subspan(in_tile, length), bs.subspan(in_tile, length)});
            });
        more = std::ranges::any_of(axes, [&](std::size_t axis) {
            const std::uint64_t next = tile.start[axis] + step[axis];
            tile.start[axis] = next < shape[axis] ? next : 0;
            return tile.start[axis] != 0;
        });
    }
}

} // namespace cudoctor
