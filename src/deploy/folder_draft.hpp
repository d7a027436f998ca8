#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "apply/transaction/files.hpp"

namespace cudoctor {

/// The names in a folder, but for a draft that an earlier run was cut off from; none if it is
/// absent. Throws BadRequest if it is no folder, or cannot be listed.
Strings entries_in_the_way(const Host& host, const std::string& folder);

/// A folder's content, made out of sight, so that a failure leaves the folder as it was. Paths in
/// it have forward slashes. Each function throws Failure.
class FolderDraft {
public:
    FolderDraft(const RepairContext& context, std::string folder, std::uint64_t size);
    FolderDraft(const FolderDraft&) = delete;
    FolderDraft& operator=(const FolderDraft&) = delete;
    ~FolderDraft();

    const std::string& path() const { return draft_; }
    /// Where a file goes, with the folders above it made.
    std::string place(const std::string& inner) const;
    void write(const std::string& inner, std::string_view content,
               unsigned mode = plain_mode) const;
    /// Returns the SHA-256 of what it wrote. `edit` may change each chunk, of which it gets the
    /// offset.
    std::string copy(const std::string& inner, const std::string& source,
                     unsigned mode = plain_mode,
                     const std::function<void(std::uint64_t, std::span<char>)>& edit = {}) const;
    /// Takes the place of all that the folder holds.
    void publish();

private:
    const RepairContext* context_;
    std::string folder_;
    std::string draft_;
    std::string first_made_; ///< The folder, or the highest above it, that was not there.
    bool published_ = false;
};

} // namespace cudoctor
