#pragma once

#include "model/inspection.hpp"

namespace cudoctor {

/// Notes where the name and the content disagree. Then fills in what the content left open from
/// the name, and what both left open from the tables.
void reconcile(InspectedFile& file);

} // namespace cudoctor
