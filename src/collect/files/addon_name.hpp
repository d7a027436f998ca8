#pragma once

#include <string>

#include "model/inspection.hpp"

namespace cudoctor {

/// Reads the anchor's release and the C++ ABI from the suffix of an add-on's version, such as
/// "+cu12torch2.9cxx11abitrue". Returns the other words of the suffix, each set apart.
std::string read_addon_suffix(std::string suffix, DecodedName& name);

} // namespace cudoctor
