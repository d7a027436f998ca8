#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/context.hpp"
#include "model/repair.hpp"

// docs/reference/undo.md specifies the journal's files. Later releases must still read them.
namespace cudoctor {

struct FileStep {
    std::string path;
    std::string backup;    ///< The old file's backup has this name, or "" if there was no file.
    std::string digest;    ///< The new content has this digest, or "" if the step removes the file.
    bool in_place = false; ///< True if the file is overwritten in place, so its backup is a copy.
};

struct FolderStep {
    std::string path;
    unsigned mode = 0;
};

struct VariableStep {
    std::string name;
    std::optional<SavedValue> before;
    std::optional<SavedValue> after;
};

/// A batch is saved before its first step runs. Only the state of the files shows how far it got.
struct Batch {
    std::string file; ///< The batch is saved at this path.
    std::vector<FileStep> files;
    std::vector<FolderStep> removed_folders; ///< The deepest folder comes first.
    Strings new_folders;                     ///< The deepest folder comes last.
    std::vector<VariableStep> variables;
    Strings locked_folders; ///< The batch changes these environments and toolkits.
    /// Journal version 1 made no backup of a file that was identical in both releases.
    bool saves_equal_files = true;

    bool empty() const { return files.empty() && variables.empty(); }
    std::string backup_folder() const { return file.substr(0, file.rfind('.')) + "-backup"; }
};

/// A journal records one run of a command. Each function throws Failure.
class Journal {
public:
    Journal(const RepairContext& context, std::string folder)
        : context_(&context), folder_(std::move(folder)) {}
    /// Returns all journals, oldest first.
    static std::vector<Journal> all(const RepairContext& context);
    /// Creates a new journal in the Unfinished state.
    static Journal begin(const RepairContext& context);

    const std::string& folder() const { return folder_; }
    std::string id() const { return context_->paths().name(folder_); }
    /// Returns nullopt if the run was interrupted before it wrote anything.
    std::optional<ChangeState> state() const;
    RecordedChange describe() const;
    /// Only renames a file, so it works on a full disk.
    void set_state(ChangeState state) const;

    /// Returns the batches that are not undone, in order.
    std::vector<Batch> batches() const;
    /// Saves the batch and sets `batch.file`.
    void add(Batch& batch) const;
    void mark_undone(const Batch& batch) const;

private:
    std::string header_file(ChangeState state) const;

    const RepairContext* context_;
    std::string folder_;
};

} // namespace cudoctor
