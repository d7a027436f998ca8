#pragma once

#include <string>
#include <string_view>

#include "model/environments.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

/// Returns the frameworks with their versions, such as "Paddle 2.5.2".
Strings framework_titles(const Snapshot& snapshot);
/// Returns a line for each place where the search may have missed an environment.
std::vector<Message> gaps_of_search(const Strings& silent, const Strings& unfinished);

/// Renders a row per environment, and then each error with the command to type.
std::string render_survey_text(const Survey& survey, const TextStyle& style);
std::string render_survey_json(const Survey& survey, Language language);
/// Returns the file that `report --all` saves. `machine` serves the commands that need one
/// snapshot.
std::string render_survey_report(const Snapshot& machine,
                                 const std::vector<CheckedEnvironment>& environments,
                                 std::string_view made_by, std::optional<bool> is_redacted,
                                 Language language);

} // namespace cudoctor
