#pragma once

#include <string>

#include "collect/packages/package_files.hpp"

namespace cudoctor {

/// Returns the dotted name by which programs import a package, or "" if it has no module.
std::string find_main_module(const PackageFiles& contents, Os os);

} // namespace cudoctor
