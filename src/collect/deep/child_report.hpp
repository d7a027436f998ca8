#pragma once

#include "model/deep.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Fills in the step's outcome from the child's output. Returns the files that the child loaded.
Strings read_child_report(const CommandResult& result, DeepStep& step);

} // namespace cudoctor
