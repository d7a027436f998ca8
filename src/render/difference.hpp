#pragma once

#include "model/difference.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

std::string render_difference_text(const SnapshotDifference& difference, const TextStyle& style);
std::string render_difference_json(const SnapshotDifference& difference, Language language);

} // namespace cudoctor
