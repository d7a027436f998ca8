#pragma once

#include "collect/files/contents.hpp"

namespace cudoctor {

/// False if the contents are no Paddle Inference SDK.
bool read_paddle_sdk(const Contents& contents, InspectedFile& file);
/// Comes after its libraries and its system are known.
void find_sdk_needs(InspectedFile& sdk);

} // namespace cudoctor
