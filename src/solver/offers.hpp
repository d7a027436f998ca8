#pragma once

#include "model/pins.hpp"
#include "solver/fit.hpp"

namespace cudoctor {

/// Returns what the list's indexes offer for the pin, as far as the tables know, in the order in
/// which pip tries it. If that is nothing, it returns one pick that says why.
std::vector<Pick> offers_for(const Pin& pin, const PinList& list, const MachineFacts& site);
/// Returns the dependencies that the build declares, without those that only the tables add.
std::vector<Dependency> declared_by(const Build& build);
/// Returns the CUDA of a variant such as "cu124", or an unknown version.
Version cuda_of_variant(std::string_view variant);

} // namespace cudoctor
