#include "repair/history.hpp"

#include <algorithm>
#include <ranges>

#include "base/lists.hpp"
#include "repair/batch.hpp"
#include "repair/transaction.hpp"
#include "repair/undo.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t shown_limit = 10;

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

void require_undoable(const Workshop& shop, const Journal& journal, bool force) {
    const std::vector<Batch> batches = journal.batches();
    require_changeable(shop, files_of(batches));
    auto obstacles = force
                         ? std::vector<Message>()
                         : find_obstacles(shop, batches, journal.state() == ChangeState::Finished);
    if (!obstacles.empty()) {
        obstacles.resize(std::min(obstacles.size(), shown_limit));
        throw Failure(Message("undo.refused")
                          .with("obstacles", Message::list(std::move(obstacles)))
                          .with("id", journal.id()));
    }
}

Fix describe(const RecordedChange& change, const std::vector<Batch>& batches) {
    Fix steps{{Message("undo.take-back")
                   .with("id", change.id)
                   .with("time", change.time)
                   .with("command", change.command_text())}};
    const Strings files = files_of(batches);
    for (const auto& path : files | std::views::take(shown_limit)) {
        steps.push_back({Message("undo.restore").with("name", path)});
    }
    if (files.size() > shown_limit) {
        steps.push_back(
            {Message("undo.restore-more")
                 .with("count", static_cast<std::int64_t>(files.size() - shown_limit))});
    }
    for (const auto& batch : batches) {
        for (const auto& variable : batch.variables) {
            add_once(steps, FixStep{Message("undo.restore").with("name", variable.name)});
        }
    }
    return steps;
}

} // namespace

std::vector<RecordedChange> list_changes(const Workshop& shop) {
    std::vector<RecordedChange> changes;
    for (const auto& journal : Journal::all(shop)) {
        changes.push_back(journal.describe());
    }
    return changes;
}

void take_back(const Workshop& shop, const std::string& id, bool force, RepairReport& report) {
    const auto journal = choose(shop, id);
    if (!journal || journal->state() == ChangeState::Undone) {
        add_once(report.notes, Message("undo.nothing"));
        return;
    }
    require_undoable(shop, *journal, force);
    if (!shop.approve({}, describe(journal->describe(), journal->batches()))) {
        return;
    }
    lock_state(shop);
    require_undoable(shop, *journal, force); // The question may have stood for long.
    const std::vector<Batch> batches = journal->batches();
    journal->set_state(ChangeState::Unfinished);
    for (const auto& batch : batches | std::views::reverse) {
        undo_batch(shop, batch);
        journal->mark_undone(batch);
    }
    journal->set_state(ChangeState::Undone);
    report.files = files_of(batches);
    report.notes.push_back(Message("undo.done").with("id", journal->id()));
    if (const std::string kept = shop.paths().join(journal->folder(), "changed-since");
        shop.host->is_folder(kept)) {
        report.notes.push_back(Message("undo.kept").with("path", kept));
    }
}

} // namespace cudoctor
