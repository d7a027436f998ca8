#pragma once

// A heavy header, for the files that write a command's JSON.
#include "model/finding.hpp"
#include "model/json/report.hpp"
#include "model/json/snapshot_json.hpp"

namespace cudoctor {

/// `schema` and `findings`, with which every command's object starts.
Json document(const System& system, const Findings& findings, Language language);
/// What `check` prints for several reports.
Json fleet_document(const std::vector<ReportedMachine>& machines, Language language);
Json fix_json(const Fix& fix, const System& system, Language language);
inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }
std::string dump(const Json& json);

} // namespace cudoctor
