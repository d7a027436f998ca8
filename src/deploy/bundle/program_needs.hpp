#pragma once

#include "collect/collector.hpp"
#include "model/deployment.hpp"

namespace cudoctor {

/// Returns what the program and its bundled libraries require of a machine. `cuda` may be unknown.
Requirements needs_of_program(Collector& collector, const Consumer& program, const Version& cuda);

} // namespace cudoctor
