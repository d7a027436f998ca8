#pragma once

#include <string>
#include <vector>

#include "render/summary.hpp"

namespace cudoctor {

/// Shortens a command's JSON for a reader that pays for each word. It drops the snapshot and what
/// is empty, cuts long lists and says so, and puts the verdict and the summary first.
std::string render_brief(const std::string& json, Language language, const Message& verdict = {},
                         const std::vector<SummaryRow>& rows = {});

} // namespace cudoctor
