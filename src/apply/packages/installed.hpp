#pragma once

#include <string>

#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

// What the files of an installed package say about it.

/// The site-packages or dist-packages that holds `path`; empty if none does.
std::string site_holding(const Paths& paths, const std::string& path);
/// The file in which a package lists its files: RECORD, or setuptools' installed-files.txt.
std::string file_list_of(const Paths& paths, const Package& package);
/// The full paths that such a list names, which may be read from a backup. Throws Failure.
Strings listed_files(const Host& host, const Package& package, const std::string& list);
/// All that goes when the package is removed, as far as it lies under `top`. Throws Failure.
Strings removable_files(const Host& host, const Package& package, const std::string& top);

} // namespace cudoctor
