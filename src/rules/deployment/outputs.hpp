#pragma once

#include <string>

#include "model/comparison.hpp"
#include "model/finding.hpp"

namespace cudoctor {

Findings check_comparison(const Comparison& comparison);

} // namespace cudoctor
