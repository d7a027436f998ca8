#include "apply/repair_summary.hpp"

#include <algorithm>

#include "apply/progress_check.hpp"
#include "base/lists.hpp"

namespace cudoctor {

std::string label_of(const Finding& finding) {
    return std::string(name_of(finding.code)) + " (" + finding.subject + ")";
}

Strings labels_of_faults(const Findings& findings) {
    Strings labels;
    for (const auto& finding : findings) {
        if (finding.severity != Severity::Note) {
            add_once(labels, label_of(finding));
        }
    }
    return labels;
}

std::vector<Message> sum_up(Findings before, const Findings& afterwards,
                            const std::vector<DeepStep>& imports, bool has_changed) {
    std::vector<Message> lines;
    std::erase_if(
        before, [&](const Finding& finding) { return find_same(afterwards, finding) != nullptr; });
    if (!has_changed) {
        lines.push_back(Message("repair.unchanged"));
    } else if (const Strings mended = labels_of_faults(before); !mended.empty()) {
        lines.push_back(Message("repair.mended").with("findings", mended));
    }
    Strings imported;
    for (const auto& step : imports) {
        if (step.outcome == DeepOutcome::Passed) {
            add_once(imported, step.subject);
        }
    }
    if (!imported.empty()) {
        lines.push_back(Message("repair.imported").with("packages", imported));
    }
    if (const Strings left = labels_of_faults(afterwards); !left.empty()) {
        lines.push_back(Message("repair.some-left").with("findings", left));
    } else {
        const bool is_proved =
            !imported.empty() &&
            std::ranges::count(imports, DeepOutcome::Skipped, &DeepStep::outcome) == 0;
        lines.push_back(is_proved ? Message("repair.now-healthy")
                                  : Message("repair.files-healthy"));
    }
    return lines;
}

} // namespace cudoctor
