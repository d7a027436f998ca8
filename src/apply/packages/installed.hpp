#pragma once

#include <string>

#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Returns the site-packages or dist-packages folder that contains `path`, or "".
std::string site_holding(const Paths& paths, const std::string& path);
/// Returns the path of the package's file list: RECORD, or setuptools' installed-files.txt.
std::string file_list_of(const Paths& paths, const Package& package);
/// Returns the absolute paths in the file list at `list`, which may be a backup. Throws Failure.
Strings listed_files(const Host& host, const Package& package, const std::string& list);
/// Returns the files under `top` that uninstalling the package would remove. Throws Failure.
Strings removable_files(const Host& host, const Package& package, const std::string& top);

} // namespace cudoctor
