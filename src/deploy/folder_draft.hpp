#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "apply/transaction/files.hpp"

namespace cudoctor {

/// Returns the names in a folder, except the draft of an interrupted run. A missing folder counts
/// as empty. Throws BadRequest if the path is not a folder or cannot be listed.
Strings entries_in_the_way(const Host& host, const std::string& folder);

/// Builds a folder's content in a hidden subfolder, so that a failure leaves the folder unchanged.
/// Inner paths use forward slashes. Each function throws Failure.
class FolderDraft {
public:
    FolderDraft(const RepairContext& context, std::string folder, std::uint64_t size);
    FolderDraft(const FolderDraft&) = delete;
    FolderDraft& operator=(const FolderDraft&) = delete;
    ~FolderDraft();

    const std::string& path() const { return draft_; }
    /// Returns the full path of a file in the draft, and creates its parent folders.
    std::string place(const std::string& inner) const;
    void write(const std::string& inner, std::string_view content,
               unsigned mode = plain_mode) const;
    /// Returns the SHA-256 of the copy. `edit` gets each chunk with its offset, and may modify it.
    std::string copy(const std::string& inner, const std::string& source,
                     unsigned mode = plain_mode,
                     const std::function<void(std::uint64_t, std::span<char>)>& edit = {}) const;
    /// Replaces everything in the folder with the draft.
    void publish();

private:
    const RepairContext* context_;
    std::string folder_;
    std::string draft_;
    std::string first_made_; ///< This is the topmost folder that the constructor had to create.
    bool published_ = false;
};

} // namespace cudoctor
