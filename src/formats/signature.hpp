#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace cudoctor {

enum class FileSignature : std::uint8_t { Zip, Gzip, Xz, Tar, Pe, Elf, Markup, Text, Empty, Other };

/// Returns nullopt if the read fails.
std::optional<std::string> read_start(const File& file, std::size_t size = 4096);
FileSignature signature_of(std::string_view start);
/// Returns the title of a web page, or else the first words of a text.
std::string headline_of(std::string_view start);

} // namespace cudoctor
