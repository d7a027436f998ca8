#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// The distribution that a .dist-info or .egg-info is named for; none for any other path.
std::optional<Package> package_at(const Paths& paths, const std::string& metadata);
/// The distributions in these folders, by the names of their metadata.
std::vector<Package> read_packages(Collector& collector, const Strings& import_path);

/// What a package needs on this system, or what its `extra` adds to that.
std::vector<Dependency> read_dependencies(Collector& collector, const Package& package,
                                          const Version& python, const std::string& extra);

/// The files that a package installed, relative to its site folder and with forward slashes.
Strings read_installed_files(Collector& collector, const Package& package);

/// Unknown if the conda environment does not have the package.
Version conda_package_version(const Host& host, const std::string& prefix, std::string_view name);

/// The top-level `name = value` lines of a Python file. Strings lose their quotes, and None and
/// False read as empty, quoted or not.
std::map<std::string, std::string> read_assignments(std::string_view source);

} // namespace cudoctor
