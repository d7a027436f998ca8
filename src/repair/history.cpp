#include "repair/history.hpp"

#include <algorithm>
#include <ranges>

#include "base/lists.hpp"
#include "repair/installed.hpp"
#include "repair/transaction.hpp"
#include "repair/undo.hpp"
#include "repair/undo_plan.hpp"
#include "survey/package_health.hpp"
#include "survey/state.hpp"

namespace cudoctor {
namespace {

std::optional<Journal> choose(const Workshop& shop, const std::string& id) {
    std::optional<Journal> chosen;
    for (const auto& journal : Journal::all(shop)) {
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

/// The list of files goes last, so a run that is cut off finds the package again.
void evict(const Workshop& shop, const Batch& batch, const Package& package) {
    const Paths paths = shop.paths();
    const std::string top = prefix_of_site(paths, package.site);
    const std::string list = file_list_of(paths, package);
    const std::string folder = place_for_changed(shop, batch, package.name + "-" + package.version);
    Strings files = removable_files(*shop.host, package, top);
    std::erase(files, list);
    files.push_back(list);
    for (const auto& path : files) {
        if (const auto kind = shop.editor->look(path).kind;
            kind == DiskEntry::Kind::File || kind == DiskEntry::Kind::Link) {
            const std::string kept = paths.join(folder, paths.relative(path, top));
            make_folders(shop, paths.parent(kept));
            move_entry(shop, path, kept);
        }
        remove_empty_parents(shop, path, package.site);
    }
}

/// pip leaves a package's folder where it holds a link of ours, and Python would import that.
void remove_folders_of_links(const Workshop& shop, const Batch& batch) {
    for (const auto& step : batch.files) {
        if (const std::string site = site_holding(shop.paths(), step.path);
            !site.empty() && step.digest.starts_with("link:")) {
            remove_empty_parents(shop, step.path, site);
        }
    }
}

void carry_out(const Workshop& shop, const Journal& journal, UndoPlan plan, RepairReport& report) {
    journal.set_state(ChangeState::Unfinished);
    for (const auto& package : plan.evictions) {
        evict(shop, plan.batches.front(), package);
    }
    for (const auto& batch : plan.batches | std::views::reverse) {
        undo_batch(shop, batch);
        remove_folders_of_links(shop, batch);
        journal.mark_undone(batch);
    }
    journal.set_state(ChangeState::Undone);
    report.files = files_of(plan.batches);
    report.notes.push_back(Message("undo.done").with("id", journal.id()));
    append(report.notes, std::move(plan.notes));
    if (const std::string kept = shop.paths().join(journal.folder(), "changed-since");
        shop.host->is_folder(kept)) {
        report.notes.push_back(Message("undo.kept").with("path", kept));
    }
}

Strings backup_folders_of(const Workshop& shop, const Journal& journal) {
    Strings folders = shop.host->entries(journal.folder());
    std::erase_if(folders, [&](const std::string& path) { return !shop.host->is_folder(path); });
    return folders;
}

RecordedChange describe_with_size(const Workshop& shop, const Journal& journal) {
    RecordedChange change = journal.describe();
    for (const auto& folder : backup_folders_of(shop, journal)) {
        change.backup_bytes += size_of_tree(shop, folder);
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

std::vector<RecordedChange> list_changes(const Workshop& shop) {
    std::vector<RecordedChange> changes;
    for (const auto& journal : Journal::all(shop)) {
        changes.push_back(describe_with_size(shop, journal));
    }
    return changes;
}

void take_back(const Workshop& shop, const std::string& id, bool force, RepairReport& report) {
    const auto journal = choose(shop, id);
    const auto is_pending = [&] {
        if (journal && journal->state() == ChangeState::Pruned) {
            throw Failure(Message("undo.was-pruned").with("id", journal->id()));
        }
        if (!journal || !can_be_undone(*journal)) {
            add_once(report.notes, Message("undo.nothing"));
            return false;
        }
        return true;
    };
    if (!is_pending() || !shop.approve({}, plan_undo(shop, journal.value(), force).steps)) {
        return;
    }
    lock_state(shop);
    for (const auto& folder : folders_to_lock(shop, journal.value().batches())) {
        lock_folder(shop, folder);
    }
    if (is_pending()) { // The question may have stood for long.
        carry_out(shop, journal.value(), plan_undo(shop, journal.value(), force), report);
    }
}

void prune_backups(const Workshop& shop, const std::string& id, RepairReport& report) {
    // An unfinished change needs its backups, so they go only if it is named.
    std::vector<Journal> journals;
    Fix steps;
    for (const auto& journal :
         id.empty() ? Journal::all(shop) : std::vector{choose(shop, id).value()}) {
        const RecordedChange change = describe_with_size(shop, journal);
        if ((!id.empty() || change.state != ChangeState::Unfinished) &&
            (can_be_undone(journal) || change.backup_bytes > 0)) {
            journals.push_back(journal);
            steps.push_back(describe_pruning(journal, change));
        }
    }
    const std::string state = state_folder(*shop.host);
    const std::string downloads = shop.paths().join(state, "downloads");
    const bool has_downloads = id.empty() && !state.empty() && size_of_tree(shop, downloads) > 0;
    if (has_downloads) {
        steps.push_back({Message("undo.prune-downloads").with("path", downloads)});
    }
    if (steps.empty()) {
        report.notes.push_back(Message("undo.nothing-to-prune"));
        return;
    }
    if (!shop.approve({}, steps)) {
        return;
    }
    lock_state(shop);
    for (const auto& journal : journals) {
        if (can_be_undone(journal)) {
            journal.set_state(ChangeState::Pruned); // First, so that no half backup is restored.
        }
        for (const auto& folder : backup_folders_of(shop, journal)) {
            remove_tree(shop, folder);
        }
    }
    if (has_downloads) {
        remove_tree(shop, downloads);
    }
    report.notes.push_back(Message("undo.pruned"));
}

} // namespace cudoctor
