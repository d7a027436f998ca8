#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "formats/python/markers.hpp"

namespace cudoctor {

/// Evaluates the condition of an `if` in an imported module. It knows single tests of the system
/// and of Python's version, and returns nullopt for anything else.
std::optional<bool> evaluate_condition(std::span<const std::string_view> tokens,
                                       const MarkerSubject& python);

} // namespace cudoctor
