#include "apply/nvidia/verification.hpp"

#include <algorithm>

#include "rules/files/rules.hpp"

namespace cudoctor {

Findings require_sound_and_fitting(const Inspection& inspection, const Snapshot& snapshot) {
    Findings findings = assess(inspection, {snapshot}).findings;
    // choose_destination reports a toolkit mismatch in more detail.
    std::erase_if(findings,
                  [](const Finding& finding) { return finding.code == Code::ToolkitMismatch; });
    for (auto& finding : findings) {
        finding.severity =
            finding.code == Code::FileUnreadable ? Severity::Error : finding.severity;
    }
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    if (!findings.empty() && findings.front().severity == Severity::Error) {
        throw Refusal(std::move(findings));
    }
    return findings;
}

} // namespace cudoctor
