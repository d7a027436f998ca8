#pragma once

#include "model/pins.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

Message headline_of(const PinsDiagnosis& pins);
/// Returns the rows of the machine, and then one for each pick.
std::vector<SummaryRow> summarise(const PinsDiagnosis& pins);
std::string render_pins_text(const PinsDiagnosis& pins, const TextStyle& style);
std::string render_pins_json(const PinsDiagnosis& pins, Language language);

} // namespace cudoctor
