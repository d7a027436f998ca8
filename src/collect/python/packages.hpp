#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns the distribution that a .dist-info or .egg-info path names, or nothing for other paths.
std::optional<Package> package_at(const Paths& paths, const std::string& metadata);
/// Lists the distributions in these folders, from the names of their metadata folders.
std::vector<Package> read_packages(Collector& collector, const Strings& import_path);

/// Returns the text of a file in the package's metadata folder, such as RECORD.
std::string read_metadata(Collector& collector, const Package& package, std::string_view file);

/// Returns a package's dependencies on this system, or those that its `extra` adds.
std::vector<Dependency> read_dependencies(Collector& collector, const Package& package,
                                          const Version& python, const std::string& extra);

/// Returns the files that a package installed, relative to its site and with forward slashes.
Strings read_installed_files(Collector& collector, const Package& package);

/// Returns an unknown version if the conda environment does not have the package.
Version conda_package_version(const Host& host, const std::string& prefix, std::string_view name);

/// Reads the top-level `name = value` lines of a Python file. Strings lose their quotes, and None
/// and False read as empty, quoted or not.
std::map<std::string, std::string> read_assignments(std::string_view source);

} // namespace cudoctor
