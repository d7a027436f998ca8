#pragma once

#include <functional>
#include <optional>

#include "api/session.hpp"
#include "collect/deep/deep.hpp"
#include "collect/snapshot.hpp"
#include "model/json/report.hpp"

namespace cudoctor::api {

/// A command examines a target: a Python environment, a program or a saved report.
struct Target {
    CollectOptions collect;
    std::optional<DeepOptions> deep;
};

bool names_report(const std::string& target);
/// Fails if the target is in a network folder that does not respond.
Result<void> require_answer(const Host& host, const CollectOptions& target);
/// Fails if the target does not respond, or is a saved report, which `command` cannot work on.
Result<void> require_live(const Host& host, const CollectOptions& target, std::string_view command);
/// Reads a saved report, or collects the target's snapshot on this machine.
Result<SavedReport> open_target(const Session& session, const Target& target);
/// Returns only the snapshot of `open_target`.
Result<Snapshot> look_at(const Session& session, const Target& target);
/// Drops the sound Pythons without a framework, which would only add warnings to a table. If all
/// are such, the first stays.
std::vector<CheckedEnvironment> worth_a_row(std::vector<CheckedEnvironment> environments);
/// Returns one machine per report, or per environment in it. A bad report does not stop the others.
/// After `judge`, a snapshot keeps only what a table shows, so that thousands fit in memory.
std::vector<ReportedMachine> read_reports(const Host& host, const Strings& patterns,
                                          bool by_environment,
                                          const std::function<void(ReportedMachine&)>& judge);

} // namespace cudoctor::api
