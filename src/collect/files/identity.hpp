#pragma once

#include "collect/files/contents.hpp"

namespace cudoctor {

/// Fills in the kind, the build, the requirements and the GPU code from the contents alone.
void identify_package(Contents contents, InspectedFile& file);
void identify_binary(InspectedLibrary library, InspectedFile& file);

/// Returns false if the contents are not a Paddle Inference SDK.
bool read_paddle_sdk(const Contents& contents, InspectedFile& file);
/// Lists the libraries that the SDK needs but lacks. Its libraries and system must be known first.
void find_sdk_needs(InspectedFile& sdk);

} // namespace cudoctor
