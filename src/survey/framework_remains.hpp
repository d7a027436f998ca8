#pragma once

#include <vector>

#include "survey/surveyor.hpp"

namespace cudoctor {

/// What the environment holds of each framework that is not among the `found` ones.
std::vector<FrameworkRemains> find_framework_remains(Surveyor& surveyor, const Python& python,
                                                     const std::vector<Framework>& found);

} // namespace cudoctor
