#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "cli/commands.hpp"
#include "os/console.hpp"
#include "render/json/json.hpp"
#include "render/text/loads.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// Whether the finding is about the library itself, or one that it brings into the process.
bool concerns(const Finding& finding, const LoadOf& load, const Paths& paths) {
    const LibraryUse* const subject = load.framework->library(finding.subject, paths);
    return subject == load.use || contains(load.framework->brought_by(*load.use, paths), subject) ||
           std::ranges::any_of(finding.consequences,
                               [&](const Finding& next) { return concerns(next, load, paths); });
}

} // namespace

ExitStatus run_which(const Snapshot& snapshot, const Options& options, const TextStyle& style) {
    const Paths paths = snapshot.paths();
    std::vector<LoadOf> loads;
    for (const auto& framework : snapshot.frameworks) {
        if (const LibraryUse* const use = framework.library(options.collect.library, paths)) {
            loads.push_back({&framework, use});
        }
    }
    Findings findings = diagnose_libraries(snapshot);
    std::erase_if(findings, [&](const Finding& finding) {
        return std::ranges::none_of(
            loads, [&](const LoadOf& load) { return concerns(finding, load, paths); });
    });
    if (options.json) {
        write_text(Stream::Output,
                   render_which_json(snapshot.system, loads, findings, options.language));
    } else if (loads.empty()) { // Every other name is searched for, and so recorded.
        write_text(Stream::Output, printable(Message("loads.api-set")
                                                 .with("name", options.collect.library)
                                                 .in(options.language)) +
                                       '\n');
    } else {
        write_text(Stream::Output, render_choices(loads, paths, style) +
                                       render_findings(snapshot.system, findings, style));
    }
    const bool absent = std::ranges::any_of(
        loads, [](const LoadOf& load) { return load.use->chosen() == nullptr; });
    return absent ? ExitStatus::ErrorFound : status_of(findings);
}

} // namespace cudoctor
