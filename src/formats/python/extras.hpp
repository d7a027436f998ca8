#pragma once

#include <string_view>
#include <vector>

#include "formats/python/dependency.hpp"

namespace cudoctor {

/// Returns the lines of a METADATA file that apply to `subject` and ask for a dependency's extras.
std::vector<DependencyLine> lines_with_extras(std::string_view metadata,
                                              const MarkerSubject& subject);

} // namespace cudoctor
