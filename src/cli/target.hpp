#pragma once

#include "cli/options.hpp"
#include "model/json/report.hpp"

namespace cudoctor {

/// The snapshot of the command's target: surveyed here, or read from a saved report.
Result<Snapshot, Message> look_at_target(const Host& host, Options options);
Result<Snapshot, Message> read_report(const Host& host, const std::string& path);

/// Each with its name and without findings. One that cannot be read is named on standard error.
std::vector<ReportedMachine> read_reports(const Host& host, const Strings& patterns,
                                          Language language);

} // namespace cudoctor
