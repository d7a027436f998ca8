#include "repair/transaction.hpp"

#include "base/lists.hpp"
#include "repair/batch.hpp"
#include "repair/files.hpp"
#include "repair/undo.hpp"
#include "rules/rules.hpp"
#include "survey/state.hpp"

namespace cudoctor {
namespace {

std::string scratch_root(const Host& host) {
    return host.paths().join(state_folder(host), "scratch");
}

/// What stays is only our own, and the next run tries again.
void clear_scratch(const Workshop& shop) {
    try {
        remove_tree(shop, scratch_root(*shop.host));
    } catch (const Failure& failure) {
        shop.tell(failure.reason);
    }
}

} // namespace

void lock_state(const Workshop& shop) {
    const std::string state = state_folder(*shop.host);
    if (state.empty()) {
        throw Failure(Message("repair.no-home"));
    }
    require_rights(shop, state);
    make_folders(shop, state);
    if (!shop.editor->lock(shop.paths().join(state, "lock"))) {
        throw Failure(Message("repair.locked"));
    }
    clear_scratch(shop);
}

void lock_folder(const Workshop& shop, const std::string& folder) {
    const Paths paths = shop.paths();
    const std::string existing = existing_ancestor(*shop.host, folder);
    if (!shop.editor->lock_folder(
            paths.absolute(paths.relative(folder, existing), shop.host->real_path(existing)))) {
        throw Failure(Message("repair.folder-locked").with("path", folder));
    }
}

Transaction::Transaction(const Workshop& shop) : shop_(&shop) {
    lock_state(shop);
    if (auto finding =
            check_unfinished_change({.unfinished_change = find_unfinished_change(*shop.host)})) {
        finding->severity = Severity::Error;
        throw Refusal({std::move(*finding)});
    }
}

void Transaction::lock(const std::string& folder) {
    lock_folder(*shop_, folder);
    add_once(locked_folders_, folder);
}

std::string Transaction::scratch_folder() {
    std::string folder;
    do {
        folder = shop_->paths().join(scratch_root(*shop_->host), std::to_string(++scratch_count_));
    } while (shop_->editor->look(folder).exists());
    make_folders(*shop_, folder);
    return folder;
}

Content Transaction::content_of(std::string_view text, unsigned mode) {
    const std::string path = shop_->paths().join(scratch_folder(), "text");
    write_new(*shop_, path, text, mode);
    return {Content::Kind::CopyOf, path};
}

bool Transaction::apply(const Changes& changes) {
    Batch batch = plan_batch(*shop_, changes);
    if (batch.empty()) {
        return false;
    }
    if (!journal_) {
        journal_ = Journal::begin(*shop_, shop_->command);
    }
    batch.locked_folders = locked_folders_;
    journal_->add(batch);
    apply_batch(*shop_, batches_.emplace_back(std::move(batch)), changes);
    return true;
}

void Transaction::roll_back(std::size_t mark) {
    clear_scratch(*shop_); // On a full disk, this makes room.
    for (; batches_.size() > mark; batches_.pop_back()) {
        undo_batch(*shop_, batches_.back());
        journal_.value().mark_undone(batches_.back());
    }
}

void Transaction::finish(RepairReport& report) {
    clear_scratch(*shop_);
    if (journal_) {
        journal_->set_state(batches_.empty() ? ChangeState::Undone : ChangeState::Finished);
        report.change = batches_.empty() ? "" : journal_->id();
        report.files = files_of(batches_);
    }
}

void transact(const Workshop& shop, RepairReport& report,
              const std::function<void(Transaction&)>& work) {
    Transaction transaction(shop);
    try {
        work(transaction);
    } catch (...) {
        transaction.roll_back(0);
        transaction.finish(report);
        throw;
    }
    transaction.finish(report);
}

} // namespace cudoctor
