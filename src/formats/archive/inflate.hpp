#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "formats/byte_source.hpp"

struct inflate_state; // NOLINT(readability-identifier-naming): ISA-L's

namespace cudoctor {

/// Decompresses with ISA-L. Input that ends early is Truncated, and any other fault is Malformed.
class Inflater final : public ByteSource {
public:
    enum class Wrapper : std::uint8_t { None, Gzip };

    /// A gzip file may have several members. The CRC of each is checked.
    Inflater(FileSource input, Wrapper wrapper);
    ~Inflater() override;

    std::size_t read(std::span<char> buffer) override;
    /// Returns a copy that continues from this position. It takes under 100 KB until it is read.
    std::unique_ptr<Inflater> fork() const;

private:
    /// Returns false at the end of the input.
    bool refill();
    bool start_next_member();

    FileSource input_;
    Wrapper wrapper_;
    std::string buffer_;
    std::unique_ptr<inflate_state> state_;
};

/// Updates the CRC-32 that zip and gzip use. Pass 0 as the first `crc`.
std::uint32_t continue_crc32(std::uint32_t crc, std::string_view bytes);

} // namespace cudoctor
