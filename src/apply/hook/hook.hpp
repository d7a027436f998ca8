#pragma once

#include "apply/repairs.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

/// Has the target's Python do for itself, at each start, what the cure's variables would do.
/// The cure's packages and links must be in place. Throws Failure.
void extend_hook(Transaction& transaction, const CollectOptions& target, const Repair& repair);

} // namespace cudoctor
