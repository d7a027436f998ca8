#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// The folder under which the packages of a site have their scripts and data.
std::string prefix_of_site(const Paths& paths, const std::string& site);
/// Reads whether conda installed each package, and all that each requires of that Python.
void read_origins(Collector& collector, std::vector<Package>& packages, const Version& python);
/// Reads the requirements, the variant and the lost files of the packages that bear on the GPU.
void examine_packages(Collector& collector, Python& python);

/// Names the package that each of the framework's absent or damaged libraries came with.
void find_owners(Collector& collector, const Python& python, Consumer& consumer);

} // namespace cudoctor
