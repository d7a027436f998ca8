#pragma once

#include <cstdint>
#include <string_view>

#include "cli/options.hpp"
#include "model/json/report.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

enum class ExitStatus : std::uint8_t { Healthy = 0, ErrorFound = 1, BadInput = 2 };

ExitStatus run(const Strings& arguments);
ExitStatus run_check(const Snapshot& snapshot, const Options& options, const TextStyle& style);
ExitStatus run_which(const Snapshot& snapshot, const Options& options, const TextStyle& style);
ExitStatus run_deps(const Snapshot& snapshot, const Options& options, const TextStyle& style);
/// `check` on several reports.
ExitStatus run_fleet(const Host& host, const Options& options);
ExitStatus run_explain(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_report(const Host& host, const Options& options);
ExitStatus run_inspect(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_plan(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_fix(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_install(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_use(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_undo(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_new(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_bundle(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_compare(const Host& host, const Options& options, const TextStyle& style);
ExitStatus run_completions(const Host& host, const Options& options, const TextStyle& style);
/// `check` on a generated project or a bundle. None if the target is neither.
std::optional<ExitStatus> run_check_deployment(const Host& host, const Options& options,
                                               const TextStyle& style);

/// "cudoctor 1.2.3"
std::string_view name_and_version();
ExitStatus status_of(const Findings& findings);
ExitStatus status_of(const std::vector<ReportedMachine>& machines);
/// Says why the command cannot run: on standard error, or with --json as the one JSON object.
ExitStatus refuse(const Message& reason, const Options& options);

} // namespace cudoctor
