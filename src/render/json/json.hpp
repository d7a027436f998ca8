#pragma once

#include <string>

#include "model/code_page.hpp"
#include "model/finding.hpp"
#include "model/json/report.hpp"
#include "model/log.hpp"
#include "model/snapshot.hpp"

// docs/reference/json.md describes this output. It is ASCII, which no code page can garble.
namespace cudoctor {

std::string render_json(const Snapshot& snapshot, const Findings& findings, Language language);
std::string render_which_json(const System& system, const std::vector<LoadOf>& loads,
                              const Findings& findings, Language language);
std::string render_deps_json(const System& system, const std::vector<LoadOf>& loads,
                             const Findings& findings, Language language);
std::string render_log_json(const LogReading& reading, const System& system,
                            const Findings& findings, Language language);
std::string render_fleet_json(const std::vector<ReportedMachine>& machines, Language language);
/// Returns the contents of the file that `report` saves.
std::string render_report_json(const Snapshot& snapshot, const Findings& findings,
                               std::string_view made_by, std::optional<bool> is_redacted,
                               Language language);
/// Returns the output of `report --json`.
std::string render_saved_json(const System& system, const Findings& findings,
                              const std::string& path, Language language);
/// Returns the output of a command that could not run.
std::string render_json_error(const Message& error, Language language);
std::string render_pages_json(const std::vector<CodePage>& pages);

} // namespace cudoctor
