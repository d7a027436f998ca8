#pragma once

#include <string>
#include <vector>

#include "base/platform.hpp"
#include "formats/archive/archive_entry.hpp"

namespace cudoctor {

/// Returns the name with forward slashes and no "..", or "." for the root. Returns "" if the name
/// escapes the root or is not an ordinary file name on `os`.
std::string safe_entry_name(const std::string& name, Os os);
/// Returns the top folder that all entries share, with its slash, or "" if there is none.
std::string shared_top_folder(const std::vector<ArchiveEntry>& entries);
/// Returns the files and links with safe names, and resolves each link's target to an entry name.
/// Throws Failure for the first unsafe entry.
std::vector<ArchiveEntry> guard_entries(std::vector<ArchiveEntry> entries, Os os);

} // namespace cudoctor
