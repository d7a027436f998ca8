#pragma once

#include <string>
#include <string_view>

#include "base/message.hpp"
#include "base/result.hpp"
#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Rises only if an older cudoctor would misread a report. Every earlier one stays readable.
constexpr int report_version = 1;

/// The snapshot in a saved report, or in the output of `check --json`. `path` is for the error.
Result<Snapshot> parse_report(std::string_view text, const std::string& path);

/// One of several reports that are checked together.
struct ReportedMachine {
    std::string name;
    std::string path;
    Result<Snapshot> snapshot;
    Findings findings;
};

} // namespace cudoctor
