#pragma once

#include <string>

#include "render/text/text.hpp"
#include "solver/plan.hpp"

namespace cudoctor {

std::string render_plan_text(const PlanReport& report, const TextStyle& style);
std::string render_plan_json(const PlanReport& report, Language language);
/// Returns a requirements.txt. Findings and steps without a command become its comments.
std::string render_requirements(const PlanReport& report, Language language);

} // namespace cudoctor
