#pragma once

#include <string>
#include <string_view>

#include "render/text/text.hpp"

// The reports for people. `made_by` is our own name and version.
namespace cudoctor {

std::string render_markdown(const Snapshot& snapshot, const Findings& findings,
                            std::string_view made_by, const TextStyle& style);
/// One page that loads nothing and runs no script.
std::string render_html(const Snapshot& snapshot, const Findings& findings,
                        std::string_view made_by, const TextStyle& style);

/// Whether the text is a report in any of its formats, as some version of cudoctor saved it.
bool is_saved_report(std::string_view text);

} // namespace cudoctor
