#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "formats/byte_source.hpp"

namespace cudoctor {

/// Says what the linker wrote in the checksum field, which signing overwrites.
enum class LinkerChecksum : std::uint8_t { Zero, Computed };

/// Passes `take` the bytes that a PE file had before it was signed. Returns false, and passes
/// nothing, if the file is not a signed PE file. Throws FormatError.
bool read_unsigned(const File& file, LinkerChecksum checksum, std::span<char> buffer,
                   const std::function<void(std::string_view)>& take);

} // namespace cudoctor
