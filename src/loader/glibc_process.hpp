#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/binary/ld_cache.hpp"
#include "loader/process.hpp"

namespace cudoctor {

/// Simulates glibc's library search. docs/reference/loaders.md states the rules and their limits.
class GlibcProcess final : public Process {
public:
    GlibcProcess(ImageStore& images, const std::string& program, Strings first_folders = {});

private:
    std::vector<Place> places_for(const std::string& name, const std::vector<const Module*>& chain,
                                  const LoadRequest& request) const override;
    /// Splits a search path into folders, and replaces $ORIGIN with the folder of `owner`.
    Strings expand(std::string_view list, const std::string& owner) const;

    mutable std::map<std::string, std::string> origins_; ///< Caches each owner's $ORIGIN.
    Strings default_folders_;
    Strings library_path_;
    std::vector<CachedLibrary> cache_;
};

/// Reads /etc/ld.so.cache. An absent or damaged cache counts as empty, as it does for the loader.
std::vector<CachedLibrary> read_host_ld_cache(const Host& host);

} // namespace cudoctor
