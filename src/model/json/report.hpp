#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/message.hpp"
#include "base/result.hpp"
#include "model/environments.hpp"
#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Raise this only if an older cudoctor would misread a report. Older versions stay readable.
constexpr int report_version = 1;

struct SavedReport {
    Snapshot snapshot;
    std::vector<CheckedEnvironment> environments; ///< Only `report --all` saves these.
    /// This is nullopt for a report that does not say, as those of cudoctor 0.1 do not.
    std::optional<bool> is_redacted = false;
};

/// Reads a saved report or the output of `check --json`. `path` is only for errors.
Result<SavedReport> parse_report(std::string_view text, const std::string& path);

/// Holds one of several reports that are checked together.
struct ReportedMachine {
    std::string name;
    std::string path;
    Result<Snapshot> snapshot;
    Findings findings;
};

} // namespace cudoctor
