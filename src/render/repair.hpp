#pragma once

#include <string>
#include <vector>

#include "model/repair.hpp"
#include "render/text/text.hpp"

// What `fix`, `install`, `use` and `undo` print.
namespace cudoctor {

/// What a person is asked to approve.
std::string render_proposal(const System& system, const Findings& reasons, const Fix& steps,
                            const TextStyle& style);
/// All but its steps and its error.
std::string render_repair_text(const System& system, const RepairReport& report,
                               const TextStyle& style);
std::string render_repair_json(const System& system, const RepairReport& report, Language language);

} // namespace cudoctor
