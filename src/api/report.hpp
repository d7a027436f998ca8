#pragma once

#include "api/check.hpp"

namespace cudoctor::api {

struct ReportRequest {
    Target target;
    std::string output; ///< The extension of this path selects the format.
    bool unredacted = false;
    Language language = Language::English;
    bool verbose = false;
};

/// Saves a report and returns its diagnosis. It overwrites only an earlier report or an empty file.
Result<Diagnosis> save_report(const Session& session, const ReportRequest& request);

} // namespace cudoctor::api
