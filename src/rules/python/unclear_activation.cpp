// A line of an activation script that may change what loads, and that only a shell could work out.
#include <algorithm>

#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

void add_unclear_activation(const Snapshot& snapshot, Findings& findings) {
    const auto& settings = snapshot.activation.unclear;
    if (settings.empty()) {
        return;
    }
    Finding unclear{.code = Code::ActivationUnclear,
                    .severity = Severity::Warning,
                    .subject = settings.front().script,
                    .message = Message("activation.unclear"),
                    .fix = {{Message("activation.check-activated")}}};
    for (const auto& [script, line, variable] : settings) {
        unclear.evidence.push_back(found(Message("activation.line")
                                             .with("path", script)
                                             .with("line", line)
                                             .with("name", variable)));
    }
    const bool moves_libraries = std::ranges::any_of(settings, [&](const UnclearSetting& setting) {
        return setting.variable == snapshot.system.library_path_name();
    });
    // Such lines mostly exist to put NVIDIA's libraries first, so a fault of those is not certain.
    for (auto& finding : findings) {
        const bool of_the_search =
            finding.code == Code::LibraryMissing || finding.code == Code::LibraryVersionMismatch;
        if (moves_libraries && of_the_search && finding.severity == Severity::Error &&
            component_of(finding.subject) != nullptr) {
            finding.severity = Severity::Warning;
            for (auto& consequence : finding.consequences) {
                consequence.severity = std::max(consequence.severity, Severity::Warning);
            }
            finding.evidence.push_back(because(Message("activation.may-supply")));
        }
    }
    findings.push_back(std::move(unclear));
}

} // namespace cudoctor
