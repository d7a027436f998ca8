#pragma once

#include <optional>

#include "api/session.hpp"
#include "collect/deep/deep.hpp"
#include "collect/snapshot.hpp"
#include "model/json/report.hpp"

namespace cudoctor::api {

/// What a command looks at: an environment, a program, or a saved report.
struct Target {
    CollectOptions collect;
    std::optional<DeepOptions> deep;
};

bool names_report(const std::string& target);
/// Fails if the target lies in a network folder that does not answer.
Result<void> require_answer(const Host& host, const CollectOptions& target);
/// Fails also for a saved report, which `command` cannot work on.
Result<void> require_live(const Host& host, const CollectOptions& target, std::string_view command);
/// Collects the target's snapshot here, or reads it from the report.
Result<Snapshot> look_at(const Session& session, const Target& target);
/// Each machine has its name and no findings yet. A bad file does not hide the other machines.
std::vector<ReportedMachine> read_reports(const Host& host, const Strings& patterns);

} // namespace cudoctor::api
