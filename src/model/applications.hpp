#pragma once

#include <vector>

#include "model/snapshot.hpp"

namespace cudoctor {

/// Returns the judged packages that are add-ons or that nothing requires, so that the user must
/// have installed them. Those with GPU code come first. Frameworks and pip's own tools are left
/// out.
std::vector<const Package*> applications_of(const Environment& environment);

} // namespace cudoctor
