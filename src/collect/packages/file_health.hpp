#pragma once

#include <vector>

#include "collect/packages/folder_listings.hpp"
#include "collect/packages/package_files.hpp"

namespace cudoctor {

/// Adds the conda packages that pip has half removed, so that their metadata is gone.
void add_half_removed(const Host& host, const std::vector<CondaRecord>& records, Python& python);
/// Fills in each package's `lost_files`.
void find_lost_files(const Host& host, const InstalledFiles& installed, FolderListings& listings);
std::vector<FileOverlap> find_overlaps(const InstalledFiles& installed);

/// True if the system's package manager looks after the package.
bool belongs_to_distribution(const Package& package);

} // namespace cudoctor
