#pragma once

#include <string>
#include <vector>

#include "model/json/report.hpp"

namespace cudoctor {

/// A table with a row for each machine and a numbered column for each finding, then their key.
std::string render_fleet(const std::vector<ReportedMachine>& machines, Language language);

} // namespace cudoctor
