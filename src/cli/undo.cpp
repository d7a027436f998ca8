#include "base/lists.hpp"
#include "cli/change.hpp"
#include "repair/history.hpp"

namespace cudoctor {

ExitStatus run_undo(const Host& host, const Options& options, const TextStyle& style) {
    return run_change(host, options, style, [&](const Workshop& shop, RepairReport& report) {
        if (options.repair.prune && !options.repair.list) {
            prune_backups(shop, options.topic.value_or(""), report);
        } else if (!options.repair.list) {
            take_back(shop, options.topic.value_or(""), options.repair.force, report);
        } else if (report.changes.emplace(list_changes(shop)).empty()) {
            add_once(report.notes, Message("undo.nothing"));
        }
    });
}

} // namespace cudoctor
