#pragma once

#include <string>
#include <vector>

#include "model/repair.hpp"
#include "render/text/text.hpp"

// These functions render the output of `fix`, `install`, `use` and `undo`.
namespace cudoctor {

/// Renders the steps that the user is asked to approve, after the reasons for them.
std::string render_proposal(const System& system, const Findings& reasons, const Fix& steps,
                            const TextStyle& style);
/// Renders the report without its steps and its error.
std::string render_repair_text(const System& system, const RepairReport& report,
                               const TextStyle& style);
std::string render_repair_json(const System& system, const RepairReport& report, Language language);

} // namespace cudoctor
