#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "formats/byte_source.hpp"

namespace cudoctor {

/// What the linker had written where signing puts the file's checksum.
enum class LinkerChecksum : std::uint8_t { Zero, Computed };

/// Hands `take` the bytes that a PE file had before it was signed. False, with nothing handed, if
/// it is no signed PE file. Throws FormatError.
bool read_unsigned(const File& file, LinkerChecksum checksum, std::span<char> buffer,
                   const std::function<void(std::string_view)>& take);

} // namespace cudoctor
