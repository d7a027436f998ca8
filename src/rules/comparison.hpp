#pragma once

#include <string>

#include "model/comparison.hpp"
#include "model/finding.hpp"

namespace cudoctor {

Findings check_comparison(const Comparison& comparison);
/// To three digits: "1.23e-05".
std::string figure_text(double value);
/// "[0, 3]: 0.25 against 0.5"
Message describe_element(const Element& element);

} // namespace cudoctor
