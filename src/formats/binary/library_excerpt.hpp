#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reader.hpp"

namespace cudoctor {

/// Keeps the parts of a library that a loader reads, from a stream that cannot be rewound: the
/// first 16 MiB, the last 4 MiB, and ELF's dynamic and section tables. Any other read fails.
class LibraryExcerpt final : public File {
public:
    explicit LibraryExcerpt(std::uint64_t size);

    void feed(std::string_view bytes);
    std::uint64_t size() const override { return size_; }
    bool read_at(std::uint64_t offset, std::span<char> buffer) const override;

private:
    struct Part {
        ByteRange range;
        std::string bytes;
    };
    void keep_from(std::uint64_t offset, std::uint64_t length);
    void keep_elf_tables(std::string_view start);

    std::uint64_t size_;
    std::uint64_t fed_ = 0;
    bool knows_tables_ = false;
    std::vector<Part> parts_;
};

} // namespace cudoctor
