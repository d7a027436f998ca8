#pragma once

#include <string>
#include <vector>

#include "base/platform.hpp"
#include "formats/archive/archive_entry.hpp"

namespace cudoctor {

/// With forward slashes and no "..", or "." for the top. Empty if it leads outside, or is no plain
/// name on `os`.
std::string safe_entry_name(const std::string& name, Os os);
/// The files and links, with safe names. A link's target becomes the name of what it points at.
/// Throws Failure for the first entry that cannot be trusted.
std::vector<ArchiveEntry> guard_entries(std::vector<ArchiveEntry> entries, Os os);

} // namespace cudoctor
