#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "apply/transaction/changes.hpp"
#include "apply/transaction/files.hpp"
#include "apply/transaction/journal.hpp"

namespace cudoctor {

/// Keeps other runs out for as long as the editor lives, and clears the scratch of earlier ones.
void lock_state(const RepairContext& context);
/// Keeps the runs of every user out of an environment or a toolkit, for as long as the editor
/// lives.
void lock_folder(const RepairContext& context, const std::string& folder);

/// All that one run of a command changes. Each function throws Failure.
class Transaction {
public:
    /// Locks the state, and refuses while an earlier change is unfinished.
    explicit Transaction(const RepairContext& context);

    const RepairContext& context() const { return *context_; }
    /// Call it before looking at what is to be changed there. `undo` takes the same locks.
    void lock(const std::string& folder);
    /// A new, empty folder that goes when the transaction ends.
    std::string scratch_folder();
    /// A file in such a folder, to be put somewhere.
    Content content_of(std::string_view text, unsigned mode = plain_mode);

    /// False if all is as wanted already.
    bool apply(const Changes& changes);
    /// What `roll_back` goes back to.
    std::size_t mark() const { return batches_.size(); }
    void roll_back(std::size_t mark);
    /// Notes in the report what stays changed.
    void finish(RepairReport& report);

private:
    const RepairContext* context_;
    std::optional<Journal> journal_; ///< From the first change on.
    std::vector<Batch> batches_;
    Strings locked_folders_;
    int scratch_count_ = 0;
};

/// If `work` throws, all that it did is taken back first.
void transact(const RepairContext& context, RepairReport& report,
              const std::function<void(Transaction&)>& work);

} // namespace cudoctor
