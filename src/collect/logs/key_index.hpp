#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text.hpp"

namespace cudoctor {

/// Finds any of a thousand fixed texts at about one table look-up a byte. One automaton for all
/// the patterns would take longer to build than most logs take to read.
class KeyIndex {
public:
    struct Hit {
        std::size_t key = 0;
        std::size_t position = 0;
    };

    explicit KeyIndex(Strings keys);
    /// The hits of each key ascend.
    std::vector<Hit> find_all(std::string_view skeleton) const;

private:
    struct Entry {
        std::size_t key = 0;
        std::size_t offset = 0; ///< Of the five bytes that stand for it.
    };

    Strings keys_;
    std::vector<std::uint8_t> in_use_; ///< By hash; small enough to stay in the processor's cache.
    std::unordered_map<std::uint64_t, std::vector<Entry>> entries_;
};

} // namespace cudoctor
