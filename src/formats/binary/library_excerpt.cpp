#include "formats/binary/library_excerpt.hpp"

#include <algorithm>

#include "formats/byte_source.hpp"

namespace cudoctor {
namespace {

constexpr std::uint64_t head_size = std::uint64_t{16} << 20U;
constexpr std::uint64_t tail_size = std::uint64_t{4} << 20U;
constexpr std::uint64_t table_margin = std::uint64_t{128} << 10U;

} // namespace

LibraryExcerpt::LibraryExcerpt(std::uint64_t size) : size_(size) {
    keep_from(0, head_size);
    if (size > head_size) {
        keep_from(size - tail_size, tail_size);
    }
}

void LibraryExcerpt::keep_from(std::uint64_t offset, std::uint64_t length) {
    if (offset < size_) {
        parts_.push_back({.range = {offset, std::min(length, size_ - offset)}});
        parts_.back().bytes.reserve(parts_.back().range.size);
    }
}

void LibraryExcerpt::keep_elf_tables(std::string_view start) {
    constexpr std::uint32_t segment_dynamic = 2;
    // The section names lie just before the section table.
    std::vector<std::uint64_t> tables{little_endian<std::uint64_t>(start, 40)};
    for (std::size_t i = 0; i < little_endian<std::uint16_t>(start, 56) && tables.size() < 2; ++i) {
        const std::size_t at =
            little_endian<std::uint32_t>(start, 32) + i * little_endian<std::uint16_t>(start, 54);
        if (little_endian<std::uint32_t>(start, at) == segment_dynamic) {
            tables.push_back(little_endian<std::uint64_t>(start, at + 8));
        }
    }
    for (const std::uint64_t table : tables) {
        if (table > fed_ + table_margin) {
            keep_from(table - table_margin, 2 * table_margin);
        }
    }
}

void LibraryExcerpt::feed(std::string_view bytes) {
    for (auto& [range, kept] : parts_) {
        const std::uint64_t wanted = range.offset + kept.size();
        if (wanted >= fed_ && wanted - fed_ < bytes.size()) {
            kept.append(bytes.substr(wanted - fed_, range.size - kept.size()));
        }
    }
    fed_ += bytes.size();
    if (!knows_tables_ && fed_ >= table_margin && size_ > head_size) {
        knows_tables_ = true;
        const std::string start = parts_.front().bytes.substr(0, table_margin);
        if (start.starts_with("\177ELF")) {
            keep_elf_tables(start);
        }
    }
}

bool LibraryExcerpt::read_at(std::uint64_t offset, std::span<char> buffer) const {
    return std::ranges::any_of(parts_, [&](const Part& part) {
        const std::uint64_t start = offset - part.range.offset;
        return offset >= part.range.offset && start < part.bytes.size() &&
               part.bytes.copy(buffer.data(), buffer.size(), start) == buffer.size();
    });
}

} // namespace cudoctor
