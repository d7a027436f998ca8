#pragma once

#include <string>
#include <vector>

#include "model/json/report.hpp"

namespace cudoctor {

/// Renders a table with a row per machine and a numbered column per finding, then a legend.
std::string render_fleet(const std::vector<ReportedMachine>& machines, Language language);

} // namespace cudoctor
