#pragma once

#include "collect/collector.hpp"
#include "model/deployment.hpp"

namespace cudoctor {

/// What a program and the libraries that go with it ask of a site. `cuda` may be unknown.
Requirements needs_of_program(Collector& collector, const Consumer& program, const Version& cuda);

} // namespace cudoctor
