#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "os/host.hpp"

namespace cudoctor {

/// Lists each folder once. That is far faster than asking for each file, above all on Windows.
class FolderListings {
public:
    struct Listing {
        Strings names;          ///< The names are sorted.
        bool exists = false;    ///< True if the path is a folder.
        bool is_denied = false; ///< True if the folder may hold anything, since it cannot be read.

        bool has(std::string_view name) const;
        std::span<const std::string> starting_with(std::string_view start) const;
    };

    explicit FolderListings(const Host& host) : host_(&host) {}

    const Listing& of(const std::string& folder);
    /// Lists these folders in parallel, for later calls of `of`.
    void prefetch(const Strings& folders);

private:
    Listing read(const std::string& folder) const;

    const Host* host_;
    std::unordered_map<std::string, Listing> listings_;
};

} // namespace cudoctor
