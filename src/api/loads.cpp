#include "api/loads.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "collect/program/program_search.hpp"
#include "rules/rules.hpp"

namespace cudoctor::api {
namespace {

/// True if the finding is about the library itself or about one of its dependencies.
bool concerns(const Finding& finding, const LoadOf& load, const Paths& paths) {
    const LibraryUse* const subject = load.consumer->library(finding.subject, paths);
    return subject == load.use || contains(load.consumer->brought_by(*load.use, paths), subject) ||
           std::ranges::any_of(finding.consequences,
                               [&](const Finding& next) { return concerns(next, load, paths); });
}

Result<LoadReport> trace(const Session& session, Target target,
                         const std::function<bool(const Consumer&, const LibraryUse&)>& wanted) {
    target.collect.libraries_only = true;
    auto snapshot = look_at(session, target);
    if (!snapshot) {
        return snapshot.error();
    }
    LoadReport report{std::make_shared<Snapshot>(std::move(*snapshot))};
    for (const auto& consumer : report.snapshot->consumers) {
        for (const auto& use : consumer.libraries) {
            if (wanted(consumer, use)) {
                report.loads.push_back({&consumer, &use});
            }
        }
    }
    report.findings = diagnose_libraries(*report.snapshot);
    return report;
}

Result<LoadReport> which_program(const Session& session, Target target, const std::string& name) {
    target.collect.libraries_only = true;
    auto snapshot = look_at(session, target);
    if (!snapshot) {
        return snapshot.error();
    }
    const auto launched = host_as_collected(*session.host, *snapshot);
    Collector collector(*launched, false);
    Consumer starter = search_program(collector, *snapshot, name);
    LoadReport report{.is_program = true};
    if (before(lower(name), ".") == "nvcc") {
        report.findings = check_nvcc(*snapshot, starter);
    }
    snapshot->consumers = {std::move(starter)};
    report.snapshot = std::make_shared<Snapshot>(std::move(*snapshot));
    const Consumer& kept = report.snapshot->consumers.front();
    report.loads = {{&kept, kept.libraries.data()}};
    return report;
}

} // namespace

Result<LoadReport> which(const Session& session, Target target, std::string library) {
    if (library.empty() || library.find_first_of("/\\") != std::string::npos) {
        return Message("usage.no-library");
    }
    if (const auto live = require_live(*session.host, target.collect, "which"); !live) {
        return live.error();
    }
    if (names_program(*session.host, library)) {
        return which_program(session, std::move(target), library);
    }
    if (session.host->is_windows() && !has_text(library, ".")) {
        library += ".dll"; // LoadLibrary also adds this extension.
    }
    target.collect.library = library;
    const Paths paths = session.host->paths();
    auto report =
        trace(session, std::move(target), [&](const Consumer& consumer, const LibraryUse& use) {
            return consumer.library(library, paths) == &use;
        });
    if (report) {
        std::erase_if(report->findings, [&](const Finding& finding) {
            return std::ranges::none_of(
                report->loads, [&](const LoadOf& load) { return concerns(finding, load, paths); });
        });
    }
    return report;
}

Result<LoadReport> deps(const Session& session, Target target, bool only_missing) {
    target.collect.spares_gpu_code = true;
    auto report =
        trace(session, std::move(target), [&](const Consumer& /*any*/, const LibraryUse& use) {
            return !only_missing || use.is_gap();
        });
    if (report && report->snapshot->consumers.empty()) {
        return Message("loads.no-framework");
    }
    return report;
}

} // namespace cudoctor::api
