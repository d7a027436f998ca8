#pragma once

#include <string>

#include "model/comparison.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

std::string render_comparison_text(const Comparison& comparison, const Findings& findings,
                                   const TextStyle& style);
std::string render_comparison_json(const Comparison& comparison, const Findings& findings,
                                   Language language);

} // namespace cudoctor
