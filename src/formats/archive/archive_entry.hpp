#pragma once

#include <cstdint>
#include <string>

namespace cudoctor {

constexpr std::uint64_t archive_entry_limit = 200000;
constexpr std::uint64_t archive_size_limit = std::uint64_t{64} << 30U; ///< Counts unpacked bytes.

struct ArchiveEntry {
    enum class Kind : std::uint8_t { File, Folder, Link, HardLink, Other };
    std::string name; ///< The name is not sanitized, so it may point outside the target folder.
    Kind kind = Kind::File;
    std::uint64_t size = 0;
    bool executable = false;
    std::string target; ///< Only a link has a target.
};

} // namespace cudoctor
