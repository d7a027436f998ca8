#pragma once

#include <string_view>

#include "model/inspection.hpp"
#include "model/requirements.hpp"
#include "tables/builds.hpp"

namespace cudoctor {

/// Returns the oldest compute capability on which any framework has run.
Version oldest_usable_capability();
/// Returns the oldest compute capability for a release of a component, if the tables have one.
Version floor_of_library(std::string_view component, const Version& release);
/// Returns the first release of a component that no longer runs on this GPU, if there is one.
Version first_release_without(std::string_view component, const Version& capability);
GpuPart part_of_library(std::string_view component, const Version& release, GpuCode code = {});

Requirements requirements_of(const Build& build);
/// The result omits the libraries that the consumer loads, because a fix can replace them.
Requirements requirements_of(const Consumer& consumer, Os os);
Requirements requirements_of(const InspectedFile& file);
/// Returns the requirements of a program built with this SDK.
Requirements requirements_of_program(const InspectedFile& sdk, bool uses_tensorrt);

} // namespace cudoctor
