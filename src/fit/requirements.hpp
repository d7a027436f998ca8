#pragma once

#include <string_view>

#include "model/inspection.hpp"
#include "model/requirements.hpp"
#include "tables/builds.hpp"

// These functions turn each description of a build into its Requirements.
namespace cudoctor {

/// Returns the oldest compute capability on which any framework has run.
Version oldest_usable_capability();
/// Returns the oldest compute capability for a release of a component, if the tables have one.
Version floor_of_library(std::string_view component, const Version& release);
GpuPart part_of_library(std::string_view component, const Version& release, GpuCode code = {});

Requirements requirements_of(const Build& build);
/// The libraries that the consumer loads are no part of the result, because a fix can swap them.
Requirements requirements_of(const Consumer& consumer, Os os);
Requirements requirements_of(const InspectedFile& file);
/// Returns what a program needs that is built with this SDK, with or without its TensorRT.
Requirements requirements_of_program(const InspectedFile& sdk, bool uses_tensorrt);

} // namespace cudoctor
