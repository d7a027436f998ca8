#pragma once

#include "collect/files/contents.hpp"

namespace cudoctor {

/// Fills in the kind, the build, the requirements and the GPU code from the contents alone.
void identify_package(Contents contents, InspectedFile& file);
void identify_binary(InspectedLibrary library, InspectedFile& file);

} // namespace cudoctor
