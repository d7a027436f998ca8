#pragma once

#include <string>
#include <vector>

#include "model/deep.hpp"
#include "model/finding.hpp"

namespace cudoctor {

std::string label_of(const Finding& finding);
/// Returns the labels of the errors and warnings.
Strings labels_of_faults(const Findings& findings);
/// Returns the closing lines of `fix`: what was mended, what was imported, and what is left.
std::vector<Message> sum_up(Findings before, const Findings& afterwards,
                            const std::vector<DeepStep>& imports, bool has_changed);

} // namespace cudoctor
