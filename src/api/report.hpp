#pragma once

#include "api/check.hpp"

namespace cudoctor::api {

struct ReportRequest {
    Target target;
    std::string output; ///< Its ending picks the format.
    bool unredacted = false;
    Language language = Language::English;
    bool verbose = false;
};

/// Saves a report, and returns what it says. It replaces only an earlier report.
Result<Diagnosis> save_report(const Session& session, const ReportRequest& request);

} // namespace cudoctor::api
