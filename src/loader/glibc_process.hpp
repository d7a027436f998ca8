#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/binary/ld_cache.hpp"
#include "loader/process.hpp"

namespace cudoctor {

/// The library search of glibc; docs/loaders.md states the rules and their limits.
class GlibcProcess final : public Process {
public:
    GlibcProcess(ImageStore& images, const std::string& program, Strings first_folders = {});

private:
    std::vector<Place> places_for(const std::string& name, const std::vector<const Module*>& chain,
                                  const LoadRequest& request) const override;
    /// The folders of a search path, with $ORIGIN standing for the folder of `owner`.
    Strings expand(std::string_view list, const std::string& owner) const;
    Strings rpath_folders(const std::vector<const Module*>& chain) const;

    mutable std::map<std::string, std::string> origins_; ///< By owner.
    Strings default_folders_;
    Strings library_path_;
    std::vector<CachedLibrary> cache_;
};

/// The entries of /etc/ld.so.cache; none if it is absent or damaged, as for the loader.
std::vector<CachedLibrary> read_host_ld_cache(const Host& host);

} // namespace cudoctor
