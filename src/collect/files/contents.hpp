#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/inspection.hpp"

namespace cudoctor {

/// What one pass over an archive or a folder brings back. Paths in it have forward slashes.
struct Contents {
    std::map<std::string, std::string> texts; ///< The start of each small file that tells.
    std::map<std::string, std::string> crts;  ///< Of each static library that states one.
    std::vector<InspectedLibrary> libraries;
    std::vector<Fault> faults;
    std::vector<ArchiveEntry> tar_entries;
    std::int64_t entries = 0;
    std::int64_t hashes = 0;

    /// These keep 64 texts and 5,000 libraries at most.
    void add_start(const std::string& path, std::string start);
    void add_library(FileResult<InspectedLibrary> library);
    /// The text of this file name that lies nearest to the top; empty if there is none.
    std::string text_named(const std::string& name) const;
    std::string text_at(const std::string& path) const;
};

/// What a reader's error says about the file as a whole.
Fault::Kind fault_of(FileError error);
/// How many of a file's first bytes say what the archive is; 0 for nearly all files.
std::size_t telling_size(const std::string& path);
/// Whether it is the file `name` in the .dist-info folder at a wheel's top.
bool is_wheel_metadata(const std::string& path, std::string_view name);

} // namespace cudoctor
