#pragma once

#include "api/check.hpp"

namespace cudoctor::api {

struct ReportRequest {
    Target target;
    std::string output; ///< The extension of this path selects the format.
    bool unredacted = false;
    Language language = Language::English;
    bool verbose = false;
    /// If this is set, the report holds all environments under these folders, or on the machine.
    std::optional<Strings> all;
};

/// Saves a report and returns its diagnosis. It overwrites only an earlier report or an empty file.
Result<Diagnosis> save_report(const Session& session, const ReportRequest& request);
/// Returns the snapshot as a report from this machine would hold it.
Snapshot redacted_here(const Host& host, const Snapshot& snapshot);
/// Returns the page of a report on a snapshot that is at hand, redacted.
std::string shareable_page(const Session& session, const Snapshot& snapshot, Language language);

} // namespace cudoctor::api
