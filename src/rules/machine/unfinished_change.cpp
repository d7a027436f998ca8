#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

std::optional<Finding> check_unfinished_change(const Snapshot& snapshot) {
    const std::string& id = snapshot.unfinished_change;
    if (id.empty()) {
        return std::nullopt;
    }
    return Finding{.code = Code::ChangeUnfinished,
                   .severity = Severity::Warning,
                   .subject = id,
                   .message = Message("repair.unfinished").with("id", id),
                   .evidence = {because(Message("repair.half-done"))},
                   .fix = {{Message("repair.take-back"), RunProgram{{"cudoctor", "undo", id}}}}};
}

} // namespace cudoctor
