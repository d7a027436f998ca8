#include "collect/logs/key_index.hpp"

#include <algorithm>

#include "collect/logs/pattern.hpp"

namespace cudoctor {
namespace {

constexpr unsigned hash_bits = 16;

std::uint64_t roll(std::uint64_t gram, char next) {
    constexpr std::uint64_t mask = (std::uint64_t{1} << (8 * shortest_key)) - 1;
    return (gram << 8U | static_cast<unsigned char>(next)) & mask;
}

std::size_t hash_of(std::uint64_t gram) { return (gram * 0x9E3779B97F4A7C15) >> (64 - hash_bits); }

/// Returns the offset of the key's five bytes that a log is least likely to contain by chance.
std::size_t rarest_offset(std::string_view key) {
    constexpr std::string_view commonest_first = "0e1rtoani2scldu3p456789mhfgbyvwkxjqz";
    std::size_t best = 0;
    std::size_t best_rarity = 0;
    for (std::size_t offset = 0; offset + shortest_key <= key.size(); ++offset) {
        std::size_t rarity = 0;
        for (const char c : key.substr(offset, shortest_key)) {
            rarity += std::min(commonest_first.find(c), commonest_first.size());
        }
        if (rarity > best_rarity) {
            best = offset;
            best_rarity = rarity;
        }
    }
    return best;
}

} // namespace

KeyIndex::KeyIndex(Strings keys) : keys_(std::move(keys)), in_use_(std::size_t{1} << hash_bits) {
    for (std::size_t key = 0; key < keys_.size(); ++key) {
        const std::size_t offset = rarest_offset(keys_[key]);
        std::uint64_t gram = 0;
        for (const char c : keys_[key].substr(offset, shortest_key)) {
            gram = roll(gram, c);
        }
        in_use_[hash_of(gram)] = 1;
        entries_[gram].push_back({key, offset});
    }
}

std::vector<KeyIndex::Hit> KeyIndex::find_all(std::string_view skeleton) const {
    std::vector<Hit> hits;
    const std::uint8_t* const in_use = in_use_.data();
    std::uint64_t gram = 0;
    for (std::size_t i = 0; i < skeleton.size(); ++i) {
        gram = roll(gram, skeleton[i]);
        if (in_use[hash_of(gram)] == 0) {
            continue;
        }
        const auto candidates = entries_.find(gram);
        if (candidates == entries_.end()) {
            continue;
        }
        for (const auto& [key, offset] : candidates->second) {
            const std::size_t back = offset + shortest_key - 1;
            if (i >= back && skeleton.substr(i - back).starts_with(keys_[key])) {
                hits.push_back({key, i - back});
            }
        }
    }
    return hits;
}

} // namespace cudoctor
