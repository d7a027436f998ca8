#pragma once

#include "model/inspection.hpp"

namespace cudoctor {

/// Records where the name and the content disagree. Facts that the content lacks are then filled in
/// from the name, and after that from the tables.
void reconcile(InspectedFile& file);

} // namespace cudoctor
