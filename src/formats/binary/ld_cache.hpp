#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/platform.hpp"

namespace cudoctor {

struct CachedLibrary {
    std::string name;
    std::string path;
    Architecture architecture = Architecture::Unknown;
};

/// Returns the entries of glibc's /etc/ld.so.cache, in the order in which the loader tries them.
/// Copies built for a particular processor level are left out.
FileResult<std::vector<CachedLibrary>> read_ld_cache(std::unique_ptr<File> file);

} // namespace cudoctor
