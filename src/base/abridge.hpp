#pragma once

#include <cstddef>

#include "base/text.hpp"

namespace cudoctor {

/// Keeps the first `limit` items, and puts "..." in place of the others.
inline Strings abridge(Strings items, std::size_t limit) {
    if (items.size() > limit) {
        items.resize(limit);
        items.emplace_back("...");
    }
    return items;
}

} // namespace cudoctor
