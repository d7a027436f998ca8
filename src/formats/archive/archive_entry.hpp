#pragma once

#include <cstdint>
#include <string>

namespace cudoctor {

constexpr std::uint64_t archive_entry_limit = 200000;
constexpr std::uint64_t archive_size_limit = std::uint64_t{64} << 30U; ///< Unpacked.

struct ArchiveEntry {
    enum class Kind : std::uint8_t { File, Folder, Link, HardLink, Other };
    std::string name; ///< As the archive spells it, so it may lead anywhere.
    Kind kind = Kind::File;
    std::uint64_t size = 0;
    bool executable = false;
    std::string target; ///< Of a link.
};

} // namespace cudoctor
