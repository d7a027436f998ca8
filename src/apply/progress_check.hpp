#pragma once

#include "model/finding.hpp"

namespace cudoctor {

// These functions compare the findings before a repair with those after it.

const Finding* find_same(const Findings& findings, const Finding& wanted);
/// True if the finding is gone or less severe.
bool has_helped(const Finding& repaired, const Findings& afterwards);
bool has_harmed(const Finding& repaired, const Findings& before, const Findings& afterwards);
/// True if the packages now have a fault that other releases of them might not have.
bool has_new_mismatch(const Findings& before, const Findings& afterwards);

} // namespace cudoctor
