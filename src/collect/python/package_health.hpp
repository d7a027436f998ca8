#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns the folder under which the packages of a site have their scripts and data.
std::string prefix_of_site(const Paths& paths, const std::string& site);
/// Reads whether conda installed each package, and its dependencies for this Python version.
void read_origins(Collector& collector, std::vector<Package>& packages, const Version& python);
/// Does the same, and reads the variant and the wheel tag of the packages that affect GPU use.
void examine_packages(Collector& collector, Python& python);

/// Finds the package that installed each of the framework's missing or damaged libraries.
void find_owners(Collector& collector, const Python& python, Consumer& consumer);

} // namespace cudoctor
