#pragma once

#include <optional>
#include <string_view>

#include "base/platform.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// True for a .pyd or a .dll on Windows, and for a .so with or without a version on Linux.
bool is_binary_name(std::string_view file_name, Os os);

/// Returns the Python that a compiled module's file name is for, or an unknown version if it is for
/// any. Returns nullopt if Python on this system would never import a file of this name.
std::optional<Version> python_of_module_file(std::string_view file_name, Os os);

bool is_module_name(std::string_view name);

} // namespace cudoctor
