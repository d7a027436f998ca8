// Reports activation script lines that may change what loads, but that only a shell can evaluate.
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
    // Such lines usually add NVIDIA's libraries, so an error about those libraries is uncertain.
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
