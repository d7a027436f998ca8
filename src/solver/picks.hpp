#pragma once

#include "model/pins.hpp"
#include "solver/fit.hpp"

namespace cudoctor {

/// False only if the build is known to have no wheel for this Python.
bool suits_python(const Build& build, const Version& python);
/// Returns one requirement for each package, with all that the list's lines and constraints ask.
std::vector<Pin> merge_pins(const PinList& list);
/// Predicts what the installer takes for the packages that the tables know. Like the installer, it
/// does not consider the GPU. If no set of releases agrees, each package gets its newest.
std::vector<Pick> predict_picks(const PinList& list, const MachineFacts& site);

} // namespace cudoctor
