#pragma once

#include "model/deep.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Fills in how a step went from what its child printed, and returns the files that the child says
/// it had loaded.
Strings read_child_report(const CommandResult& result, DeepStep& step);

} // namespace cudoctor
