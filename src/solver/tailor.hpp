#pragma once

#include "solver/search.hpp"

namespace cudoctor {

/// Returns a picked build with what depends on the rest of the set: its extras, the address of its
/// makers' wheel, and the requirement that pip gets if that is not its pin.
Build tailor(const Build& build, const Request& request, const BuildSet& set,
             const Version& python);

} // namespace cudoctor
