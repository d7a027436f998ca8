#pragma once

#include "survey/surveyor.hpp"

namespace cudoctor {

/// The folder under which the packages of a site have their scripts and data.
std::string prefix_of_site(const Paths& paths, const std::string& site);
/// Reads whether conda installed each package, and all that each requires of that Python.
void read_origins(Surveyor& surveyor, std::vector<Package>& packages, const Version& python);
/// Reads the requirements, the variant and the lost files of the packages that bear on the GPU.
void examine_packages(Surveyor& surveyor, Python& python);

/// Names the package that each of the framework's absent or damaged libraries came with.
void find_owners(Surveyor& surveyor, const Python& python, Framework& framework);

} // namespace cudoctor
