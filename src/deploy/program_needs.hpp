#pragma once

#include "model/delivery.hpp"
#include "survey/surveyor.hpp"

namespace cudoctor {

/// What a program and the libraries that go with it ask of a site. `cuda` may be unknown.
MachineNeeds needs_of_program(Surveyor& surveyor, const Framework& program, const Version& cuda);

} // namespace cudoctor
