#include "deploy/folder_draft.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "formats/byte_source.hpp"
#include "os/sha256.hpp"

namespace cudoctor {

Strings entries_in_the_way(const Host& host, const std::string& folder) {
    if (host.kind(folder) == EntryKind::Missing) {
        return {};
    }
    if (!host.is_folder(folder)) {
        throw BadRequest(Message("new.not-a-folder").with("path", folder));
    }
    auto names = host.list(folder);
    if (!names) {
        throw BadRequest(unreadable(folder, names.error()));
    }
    std::erase(*names, draft_name);
    return std::move(*names);
}

FolderDraft::FolderDraft(const RepairContext& context, std::string folder, std::uint64_t size)
    : context_(&context), folder_(std::move(folder)),
      draft_(context.paths().join(folder_, draft_name)) {
    require_rights(context, folder_);
    remove_tree(context, draft_);
    require_space(context, folder_, size);
    const std::string existing = existing_ancestor(*context.host, folder_);
    for (std::string above = folder_; above != existing; above = context.paths().parent(above)) {
        first_made_ = above;
    }
    make_folders(context, draft_);
}

FolderDraft::~FolderDraft() {
    try {
        remove_tree(*context_, draft_);
        for (std::string made = folder_;
             !published_ && !first_made_.empty() && context_->paths().is_within(made, first_made_);
             made = context_->paths().parent(made)) {
            context_->editor->remove(made);
        }
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the next run clears what is left.
    }
}

std::string FolderDraft::place(const std::string& inner) const {
    const std::string path = context_->paths().join(draft_, inner);
    make_folders(*context_, context_->paths().parent(path));
    return path;
}

void FolderDraft::write(const std::string& inner, std::string_view content, unsigned mode) const {
    write_new(*context_, place(inner), content, mode);
}

std::string
FolderDraft::copy(const std::string& inner, const std::string& source, unsigned mode,
                  const std::function<void(std::uint64_t, std::span<char>)>& edit) const {
    const auto file = require_open(*context_->host, source);
    const std::uint64_t size = file->size();
    Sha256 hash;
    context_->editor->write(place(inner), mode, Durability::Lazy, [&](const Write& write) {
        std::string chunk;
        for (std::uint64_t at = 0; at < size; at += chunk.size()) {
            chunk.resize(std::min<std::uint64_t>(chunk_size, size - at));
            if (!file->read_at(at, chunk)) {
                throw cannot_read(source, FileError::ReadFailed);
            }
            if (edit) {
                edit(at, chunk);
            }
            hash.add(chunk);
            write(chunk);
            if (context_->progress) {
                context_->progress(inner, at + chunk.size(), size);
            }
        }
    });
    return to_hex(hash.finish());
}

void FolderDraft::publish() {
    const Paths paths = context_->paths();
    const Strings old = entries_in_the_way(*context_->host, folder_);
    for (const auto& name : old) {
        if (const std::string path = paths.join(folder_, name); context_->editor->is_in_use(path)) {
            throw Failure(Message("bundle.in-use").with("path", path));
        }
    }
    // The old entries go into the draft, so that they can come back if a later step fails.
    const Strings fresh = context_->host->entries(draft_);
    std::vector<std::pair<std::string, std::string>> moved;
    const auto move_entry = [&](const std::string& from, const std::string& to) {
        if (!context_->editor->rename(from, to)) {
            throw Failure(Message("bundle.in-use").with("path", from));
        }
        moved.emplace_back(from, to);
    };
    try {
        for (const auto& name : old) {
            move_entry(paths.join(folder_, name), place(draft_name + ("/" + name)));
        }
        for (const auto& path : fresh) {
            move_entry(path, paths.join(folder_, paths.name(path)));
        }
    } catch (const Failure&) {
        for (; !moved.empty(); moved.pop_back()) {
            context_->editor->rename(moved.back().second, moved.back().first);
        }
        throw;
    }
    published_ = true;
}

} // namespace cudoctor
