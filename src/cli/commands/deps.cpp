#include "cli/commands.hpp"
#include "os/console.hpp"
#include "render/json/json.hpp"
#include "render/text/loads.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

ExitStatus run_deps(const Snapshot& snapshot, const Options& options, const TextStyle& style) {
    if (snapshot.frameworks.empty()) {
        return refuse(Message("loads.no-framework"), options);
    }
    std::vector<LoadOf> loads;
    for (const auto& framework : snapshot.frameworks) {
        for (const auto& use : framework.libraries) {
            if (!options.only_missing || use.is_gap()) {
                loads.push_back({&framework, &use});
            }
        }
    }
    const Findings findings = diagnose_libraries(snapshot);
    if (options.json) {
        write_text(Stream::Output,
                   render_deps_json(snapshot.system, loads, findings, options.language));
    } else if (options.only_missing) {
        write_text(Stream::Output, render_gaps(loads, snapshot.paths(), style));
    } else {
        Strings trees;
        for (const auto& framework : snapshot.frameworks) {
            trees.push_back(render_tree(framework, snapshot.paths(), style));
        }
        write_text(Stream::Output,
                   join(trees, "\n") + render_findings(snapshot.system, findings, style));
    }
    return status_of(findings);
}

} // namespace cudoctor
