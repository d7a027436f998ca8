#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

Findings check_unfinished_change(const Snapshot& snapshot) {
    const std::string& id = snapshot.unfinished_change;
    if (id.empty()) {
        return {};
    }
    return {{.code = Code::ChangeUnfinished,
             .severity = Severity::Warning,
             .subject = id,
             .message = Message("repair.unfinished").with("id", id),
             .evidence = {because(Message("repair.half-done"))},
             .fix = {{Message("repair.take-back"), Manual{{"cudoctor", "undo", id}}}}}};
}

} // namespace cudoctor
