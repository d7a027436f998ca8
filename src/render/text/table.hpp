#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace cudoctor {

/// The rows as lines, in columns two spaces apart.
std::string align(const std::vector<Strings>& rows);

} // namespace cudoctor
