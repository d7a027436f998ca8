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

/// Locks out other runs for the editor's lifetime, and deletes the scratch files of earlier runs.
void lock_state(const RepairContext& context);
/// Locks an environment or toolkit against the runs of all users, for the editor's lifetime.
void lock_folder(const RepairContext& context, const std::string& folder);

/// A transaction holds all the changes of one run of a command. Each function throws Failure.
class Transaction {
public:
    /// Locks the state, and refuses while an earlier change is unfinished.
    explicit Transaction(const RepairContext& context);

    const RepairContext& context() const { return *context_; }
    /// Lock a folder before reading what is to be changed in it. `undo` takes the same locks.
    void lock(const std::string& folder);
    /// Creates an empty folder that is deleted when the transaction ends or rolls back.
    std::string scratch_folder();
    /// Writes the text to a scratch file, and returns Content that copies that file.
    Content content_of(std::string_view text, unsigned mode = plain_mode);

    void apply(const Changes& changes);
    /// Returns the current position, for `roll_back`.
    std::size_t mark() const { return batches_.size(); }
    void roll_back(std::size_t mark);
    /// Closes the journal, and records in the report which files remain changed.
    void finish(RepairReport& report);

private:
    const RepairContext* context_;
    std::optional<Journal> journal_; ///< The journal is created at the first change.
    std::vector<Batch> batches_;
    Strings locked_folders_;
    int scratch_count_ = 0;
};

/// If `work` throws, all of its changes are rolled back before the exception propagates.
void transact(const RepairContext& context, RepairReport& report,
              const std::function<void(Transaction&)>& work);

} // namespace cudoctor
