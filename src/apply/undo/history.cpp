#include "apply/undo/history.hpp"

#include <ranges>

#include "apply/packages/installed.hpp"
#include "apply/transaction/transaction.hpp"
#include "apply/transaction/undo.hpp"
#include "apply/undo/plan.hpp"
#include "base/lists.hpp"
#include "collect/python/package_health.hpp"
#include "collect/state.hpp"

namespace cudoctor {
namespace {

std::optional<Journal> choose(const RepairContext& context, const std::string& id) {
    std::optional<Journal> chosen;
    for (const auto& journal : Journal::all(context)) {
        if (id.empty() ? journal.state() == ChangeState::Unfinished : journal.id() == id) {
            return journal;
        }
        if (journal.state() == ChangeState::Finished) {
            chosen = journal;
        }
    }
    if (!id.empty()) {
        throw Failure(Message("undo.no-such-change").with("id", id));
    }
    return chosen;
}

/// The package's file list is moved last, so that the next run can finish an interrupted one.
void evict(const RepairContext& context, const Batch& batch, const Package& package) {
    const Paths paths = context.paths();
    const std::string top = prefix_of_site(paths, package.site);
    const std::string list = file_list_of(paths, package);
    const std::string folder =
        place_for_changed(context, batch, package.name + "-" + package.version);
    Strings files = removable_files(*context.host, package, top);
    std::erase(files, list);
    files.push_back(list);
    for (const auto& path : files) {
        if (const auto kind = context.editor->look(path).kind;
            kind == DiskEntry::Kind::File || kind == DiskEntry::Kind::Link) {
            const std::string kept = paths.join(folder, paths.relative(path, top));
            make_folders(context, paths.parent(kept));
            move_entry(context, path, kept);
        }
        remove_empty_parents(context, path, package.site);
    }
}

/// pip leaves a package's folder behind if it holds one of our links, and Python would import it.
void remove_folders_of_links(const RepairContext& context, const Batch& batch) {
    for (const auto& step : batch.files) {
        if (const std::string site = site_holding(context.paths(), step.path);
            !site.empty() && step.digest.starts_with("link:")) {
            remove_empty_parents(context, step.path, site);
        }
    }
}

void carry_out(const RepairContext& context, const Journal& journal, UndoPlan plan,
               RepairReport& report) {
    journal.set_state(ChangeState::Unfinished);
    for (const auto& package : plan.evictions) {
        evict(context, plan.batches.front(), package);
    }
    for (const auto& batch : plan.batches | std::views::reverse) {
        undo_batch(context, batch);
        remove_folders_of_links(context, batch);
        journal.mark_undone(batch);
    }
    journal.set_state(ChangeState::Undone);
    report.files = files_of(plan.batches);
    report.notes.push_back(Message("undo.done").with("id", journal.id()));
    append(report.notes, std::move(plan.notes));
    if (const std::string kept = context.paths().join(journal.folder(), "changed-since");
        context.host->is_folder(kept)) {
        report.notes.push_back(Message("undo.kept").with("path", kept));
    }
}

Strings backup_folders_of(const RepairContext& context, const Journal& journal) {
    Strings folders = context.host->entries(journal.folder());
    std::erase_if(folders, [&](const std::string& path) { return !context.host->is_folder(path); });
    return folders;
}

RecordedChange describe_with_size(const RepairContext& context, const Journal& journal) {
    RecordedChange change = journal.describe();
    for (const auto& folder : backup_folders_of(context, journal)) {
        change.backup_bytes += size_of_tree(context, folder);
    }
    return change;
}

bool can_be_undone(const Journal& journal) {
    return journal.state() == ChangeState::Finished || journal.state() == ChangeState::Unfinished;
}

FixStep describe_pruning(const Journal& journal, const RecordedChange& change) {
    return {can_be_undone(journal) ? Message("undo.prune")
                                         .with("id", change.id)
                                         .with("size", change.backup_megabytes())
                                         .with("command", change.command_text())
                                   : Message("undo.prune-leftovers")
                                         .with("id", change.id)
                                         .with("size", change.backup_megabytes())};
}

} // namespace

std::vector<RecordedChange> list_changes(const RepairContext& context) {
    std::vector<RecordedChange> changes;
    for (const auto& journal : Journal::all(context)) {
        changes.push_back(describe_with_size(context, journal));
    }
    return changes;
}

Proposal take_back(const RepairContext& context, const std::string& id, bool force,
                   RepairReport& report) {
    const auto journal = choose(context, id);
    const auto is_pending = [journal, &report] {
        if (journal && journal->state() == ChangeState::Pruned) {
            throw Failure(Message("undo.was-pruned").with("id", journal->id()));
        }
        if (!journal || !can_be_undone(*journal)) {
            add_once(report.notes, Message("undo.nothing"));
            return false;
        }
        return true;
    };
    if (!is_pending()) {
        return {};
    }
    return {{.steps = plan_undo(context, journal.value(), force).steps}, [=, &context, &report] {
                lock_state(context);
                for (const auto& folder : folders_to_lock(context, journal.value().batches())) {
                    lock_folder(context, folder);
                }
                if (is_pending()) { // The state may have changed while the prompt was waiting.
                    carry_out(context, journal.value(), plan_undo(context, journal.value(), force),
                              report);
                }
            }};
}

Proposal prune_backups(const RepairContext& context, const std::string& id, RepairReport& report) {
    // An unfinished change needs its backups, so they go only if it is named.
    std::vector<Journal> journals;
    Fix steps;
    for (const auto& journal :
         id.empty() ? Journal::all(context) : std::vector{choose(context, id).value()}) {
        const RecordedChange change = describe_with_size(context, journal);
        if ((!id.empty() || change.state != ChangeState::Unfinished) &&
            (can_be_undone(journal) || change.backup_bytes > 0)) {
            journals.push_back(journal);
            steps.push_back(describe_pruning(journal, change));
        }
    }
    const std::string state = state_folder(*context.host);
    const std::string downloads = context.paths().join(state, "downloads");
    const bool has_downloads = id.empty() && !state.empty() && size_of_tree(context, downloads) > 0;
    if (has_downloads) {
        steps.push_back({Message("undo.prune-downloads").with("path", downloads)});
    }
    if (steps.empty()) {
        report.notes.push_back(Message("undo.nothing-to-prune"));
        return {};
    }
    return {{.steps = steps}, [=, &context, &report] {
                lock_state(context);
                for (const auto& journal : journals) {
                    if (can_be_undone(journal)) {
                        // This comes first, so a partly deleted backup is never restored.
                        journal.set_state(ChangeState::Pruned);
                    }
                    for (const auto& folder : backup_folders_of(context, journal)) {
                        remove_tree(context, folder);
                    }
                }
                if (has_downloads) {
                    remove_tree(context, downloads);
                }
                report.notes.push_back(Message("undo.pruned"));
            }};
}

} // namespace cudoctor
