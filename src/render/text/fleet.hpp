#pragma once

#include <string>
#include <vector>

#include "model/json/report.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

/// Every table of machines starts with these columns: the name, the GPU and the driver.
Strings machine_headings(Language language);
Strings machine_cells(const ReportedMachine& machine, Language language);

/// Renders a table with a row per machine and a numbered column per finding, then a legend.
std::string render_fleet(const std::vector<ReportedMachine>& machines, const TextStyle& style,
                         bool with_findings);

} // namespace cudoctor
