#pragma once

#include <cstdint>
#include <string>

#include "model/inspection.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

std::vector<SummaryRow> describe_model(const InspectedModel& model);
std::string render_inspection_text(const Inspection& inspection, const TargetMachine& machine,
                                   const Assessment& assessment, const TextStyle& style);
std::string render_inspection_json(const Inspection& inspection, const System& system,
                                   const Assessment& assessment, Language language);
/// Returns one line of at most 79 columns, without a newline.
std::string render_progress(const std::string& name, std::uint64_t done, std::uint64_t total);

} // namespace cudoctor
