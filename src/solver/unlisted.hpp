#pragma once

#include "solver/search.hpp"

namespace cudoctor {

/// If the request asks for a release that is newer than the tables, or one that they leave out by
/// design, this gives it builds that are like those of the nearest listed release.
void assume_unlisted_release(Request& request);

} // namespace cudoctor
