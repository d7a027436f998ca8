#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace cudoctor {

/// Formats the rows as lines, with aligned columns two spaces apart.
std::string align(const std::vector<Strings>& rows);

} // namespace cudoctor
