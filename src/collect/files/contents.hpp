#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/inspection.hpp"

namespace cudoctor {

/// Holds the result of one pass over an archive or a folder. Its paths have forward slashes.
struct Contents {
    std::map<std::string, std::string> texts; ///< Holds the start of each build-info file.
    std::map<std::string, std::string> crts;  ///< Maps a static library to its C runtime.
    std::vector<InspectedLibrary> libraries;
    std::vector<Fault> faults;
    std::vector<ArchiveEntry> tar_entries;
    std::int64_t entries = 0;
    std::int64_t hashes = 0;

    /// These two functions keep at most 64 texts and 5,000 libraries.
    void add_start(const std::string& path, std::string start);
    void add_library(FileResult<InspectedLibrary> library);
    /// Returns the text of the file with this name and the shortest path, or an empty string.
    std::string text_named(const std::string& name) const;
    std::string text_at(const std::string& path) const;
};

Fault::Kind fault_of(FileError error);
/// Returns how many leading bytes of this file help to identify the archive; 0 for most files.
std::size_t telling_size(const std::string& path);
/// True if `path` is the file `name` in the .dist-info folder at the top of a wheel.
bool is_wheel_metadata(const std::string& path, std::string_view name);

} // namespace cudoctor
