#pragma once

#include "apply/context.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

/// Throws Refusal unless every file is fully verified and fits. Returns the warnings and notes.
Findings require_sound_and_fitting(const Inspection& inspection, const Snapshot& snapshot);

} // namespace cudoctor
