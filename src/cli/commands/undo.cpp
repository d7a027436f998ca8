#include "apply/undo/history.hpp"
#include "base/lists.hpp"
#include "cli/change.hpp"

namespace cudoctor {

ExitStatus run_undo(const Host& host, const Options& options, const TextStyle& style) {
    return run_change(
        host, options, style, [&](const RepairContext& context, RepairReport& report) {
            if (options.repair.prune && !options.repair.list) {
                prune_backups(context, options.topic.value_or(""), report);
            } else if (!options.repair.list) {
                take_back(context, options.topic.value_or(""), options.repair.force, report);
            } else if (report.changes.emplace(list_changes(context)).empty()) {
                add_once(report.notes, Message("undo.nothing"));
            }
        });
}

} // namespace cudoctor
