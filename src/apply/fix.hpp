#pragma once

#include "apply/context.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// The command `fix`. It leaves in the report what `check` finds afterwards. Throws Failure.
void fix_target(const RepairContext& context, const CollectOptions& target, RepairReport& report);

} // namespace cudoctor
