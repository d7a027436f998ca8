#pragma once

// This header is slow to compile. Include it only in files that write a command's JSON.
#include "model/finding.hpp"
#include "model/json/report.hpp"
#include "model/json/snapshot_json.hpp"

namespace cudoctor {

/// Returns the object with `schema` and `findings` that every command's JSON starts from.
Json document(const System& system, const Findings& findings, Language language);
/// Returns the JSON that `check` prints for several reports.
Json fleet_document(const std::vector<ReportedMachine>& machines, Language language);
Json fix_json(const Fix& fix, const System& system, Language language);
inline Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }
std::string dump(const Json& json);

} // namespace cudoctor
