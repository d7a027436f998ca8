#include <algorithm>

#include "cli/commands.hpp"
#include "os/console.hpp"
#include "render/json/json.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

bool has_action(const Finding& finding) {
    return finding.severity != Severity::Note &&
           std::ranges::any_of(finding.fix, [](const FixStep& step) {
               return !std::holds_alternative<std::monostate>(step.action);
           });
}

} // namespace

ExitStatus run_check(const Snapshot& snapshot, const Options& options, const TextStyle& style) {
    const Findings findings = diagnose_target(snapshot);
    write_text(Stream::Output, options.json ? render_json(snapshot, findings, options.language)
                                            : render_text(snapshot, findings, style));
    if (!options.json && !names_report(options.collect.target) &&
        std::ranges::any_of(findings, has_action)) {
        write_text(Stream::Output, render_line(Message("repair.try-fix"), style));
    }
    return status_of(findings);
}

} // namespace cudoctor
