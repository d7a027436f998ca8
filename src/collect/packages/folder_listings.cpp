#include "collect/packages/folder_listings.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace cudoctor {

bool FolderListings::Listing::has(std::string_view name) const {
    return std::binary_search(names.begin(), names.end(), name);
}

std::span<const std::string> FolderListings::Listing::starting_with(std::string_view start) const {
    const auto first = std::lower_bound(names.begin(), names.end(), start);
    return {first, std::find_if_not(first, names.end(), [&](const std::string& name) {
                return name.starts_with(start);
            })};
}

FolderListings::Listing FolderListings::read(const std::string& folder) const {
    auto names = host_->list(folder);
    if (!names) {
        const bool exists = names.error() != FileError::Missing && !host_->is_file(folder);
        return {.exists = exists, .is_denied = exists};
    }
    std::ranges::sort(*names);
    return {.names = std::move(*names), .exists = true};
}

const FolderListings::Listing& FolderListings::of(const std::string& folder) {
    const auto known = listings_.find(folder);
    return (known != listings_.end() ? known : listings_.emplace(folder, read(folder)).first)
        ->second;
}

void FolderListings::prefetch(const Strings& folders) {
    std::vector<Listing> listings(folders.size());
    parallel_for(folders.size(), [&](std::size_t i) { listings[i] = read(folders[i]); });
    for (std::size_t i = 0; i < folders.size(); ++i) {
        listings_.emplace(folders[i], std::move(listings[i]));
    }
}

} // namespace cudoctor
