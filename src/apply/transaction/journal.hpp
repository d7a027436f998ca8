#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/context.hpp"
#include "model/repair.hpp"

// The journal's files, as docs/undo.md states them. Later releases must go on reading them.
namespace cudoctor {

constexpr int journal_version = 2;

struct FileStep {
    std::string path;
    std::string backup;    ///< The name that what was there gets; empty if nothing was.
    std::string digest;    ///< Of what is put there; empty if nothing is.
    bool in_place = false; ///< The file is written into, and its backup is a copy.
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

/// It is on the disk before its first step is taken, and the disk alone shows how far it got.
struct Batch {
    std::string file; ///< Where it is written.
    std::vector<FileStep> files;
    std::vector<FolderStep> removed_folders; ///< The deepest first.
    Strings new_folders;                     ///< The deepest last.
    std::vector<VariableStep> variables;
    Strings locked_folders; ///< The environments and toolkits that it changes.
    /// Version 1 made no backup of a file that was equal in both releases.
    bool saves_equal_files = true;

    bool empty() const { return files.empty() && variables.empty(); }
    std::string backup_folder() const { return file.substr(0, file.rfind('.')) + "-backup"; }
};

/// The record of one run of a command. Each function throws Failure.
class Journal {
public:
    Journal(const RepairContext& context, std::string folder)
        : context_(&context), folder_(std::move(folder)) {}
    /// The oldest first.
    static std::vector<Journal> all(const RepairContext& context);
    /// Starts another, unfinished.
    static Journal begin(const RepairContext& context, const Strings& command);

    const std::string& folder() const { return folder_; }
    std::string id() const { return context_->paths().name(folder_); }
    /// None if it was cut off before it had written anything.
    std::optional<ChangeState> state() const;
    RecordedChange describe() const;
    /// By a rename, which takes no space.
    void set_state(ChangeState state) const;

    /// Those that are not undone, in their order.
    std::vector<Batch> batches() const;
    /// Sets its `file`.
    void add(Batch& batch) const;
    void mark_undone(const Batch& batch) const;

private:
    std::string header_file(ChangeState state) const;

    const RepairContext* context_;
    std::string folder_;
};

} // namespace cudoctor
