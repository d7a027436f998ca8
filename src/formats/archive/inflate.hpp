#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "formats/byte_source.hpp"

struct inflate_state; // NOLINT(readability-identifier-naming): ISA-L's

namespace cudoctor {

/// Deflate, by ISA-L. Input that ends early is Truncated, and any other fault Malformed.
class Inflater final : public ByteSource {
public:
    enum class Wrapper : std::uint8_t { None, Gzip };

    /// A gzip file may have several members. The CRC of each is checked.
    Inflater(FileSource input, Wrapper wrapper);
    ~Inflater() override;

    std::size_t read(std::span<char> buffer) override;
    /// Another that goes on from the same place. It takes under 100 KB until it is read.
    std::unique_ptr<Inflater> fork() const;

private:
    /// False at the end of the input.
    bool refill();
    bool start_next_member();

    FileSource input_;
    Wrapper wrapper_;
    std::string buffer_;
    std::unique_ptr<inflate_state> state_;
};

/// The CRC-32 of zip and gzip, continued from `crc`, which starts as 0.
std::uint32_t continue_crc32(std::uint32_t crc, std::string_view bytes);

} // namespace cudoctor
