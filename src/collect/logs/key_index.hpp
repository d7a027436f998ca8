#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text.hpp"

namespace cudoctor {

/// Finds any of a thousand fixed strings with about one table look-up per byte. One automaton for
/// all the patterns would take longer to build than most logs take to read.
class KeyIndex {
public:
    struct Hit {
        std::size_t key = 0;
        std::size_t position = 0;
    };

    explicit KeyIndex(Strings keys);
    /// Returns the hits of each key in ascending order of position.
    std::vector<Hit> find_all(std::string_view skeleton) const;

private:
    struct Entry {
        std::size_t key = 0;
        std::size_t offset = 0; ///< The five indexed bytes start at this offset in the key.
    };

    Strings keys_;
    std::vector<std::uint8_t> in_use_; ///< This filter by hash is small enough for the CPU's cache.
    std::unordered_map<std::uint64_t, std::vector<Entry>> entries_;
};

} // namespace cudoctor
