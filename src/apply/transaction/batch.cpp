#include "apply/transaction/batch.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "apply/transaction/files.hpp"
#include "collect/state.hpp"

namespace cudoctor {
namespace {

using Kind = DiskEntry::Kind;

class BatchPlanner {
public:
    BatchPlanner(const RepairContext& context, const Changes& changes)
        : context_(&context), changes_(&changes), paths_(context.paths()) {}

    Batch plan() {
        find_emptied_folders();
        // If any file differs, identical files are replaced too, so the backup is a whole release.
        const bool differs = !std::ranges::all_of(
            changes_->files(), [&](const auto& entry) { return is_granted(entry.second); });
        Strings touched;
        for (const auto& [key, wanted] : changes_->files()) {
            if (differs && add_file(wanted)) {
                touched.push_back(wanted.path);
            }
        }
        for (const auto& [name, value] : changes_->variables) {
            if (auto before = context_->editor->user_variable(name); before != value) {
                batch_.variables.push_back({name, std::move(before), value});
            }
        }
        require_changeable(*context_, touched);
        for (const auto& [id, need] : needs_) {
            require_space(*context_, need.folder, need.bytes);
        }
        return std::move(batch_);
    }

private:
    struct Need {
        std::string folder;
        std::uint64_t bytes = 0;
    };

    bool is_taken_away(const std::string& path) const {
        const auto found = changes_->files().find(paths_.key(path));
        return found != changes_->files().end() &&
               found->second.content.kind == Content::Kind::Nothing &&
               context_->editor->look(path).kind != Kind::Folder;
    }

    bool may_prune(const std::string& folder) const {
        return std::ranges::any_of(changes_->pruned_folders, [&](const std::string& top) {
            return paths_.is_within(folder, top) && !paths_.same(folder, top);
        });
    }

    void find_emptied_folders() {
        std::set<std::string> candidates;
        std::set<std::string> filled;
        for (const auto& [key, wanted] : changes_->files()) {
            for (std::string folder = paths_.parent(wanted.path); may_prune(folder);
                 folder = paths_.parent(folder)) {
                if (!(wanted.content.kind == Content::Kind::Nothing
                          ? candidates.insert(folder)
                          : filled.insert(paths_.key(folder)))
                         .second) {
                    break;
                }
            }
        }
        for (const auto& folder : candidates | std::views::reverse) {
            const DiskEntry entry = context_->editor->look(folder);
            if (entry.kind == Kind::Folder && !filled.contains(paths_.key(folder)) &&
                !emptied_.contains(paths_.key(folder)) &&
                std::ranges::all_of(context_->host->entries(folder), [&](const std::string& path) {
                    return emptied_.contains(paths_.key(path)) || is_taken_away(path);
                })) {
                emptied_.insert(paths_.key(folder));
                batch_.removed_folders.push_back({folder, entry.mode});
            }
        }
    }

    bool is_granted(const Changes::FileChange& wanted) const {
        const auto& [path, content] = wanted;
        const DiskEntry present = context_->editor->look(path);
        if (content.is_file()) {
            return have_same_content(*context_, path, content.source);
        }
        return content.kind == Content::Kind::LinkTo
                   ? present.link_target == content.source
                   : present.kind != Kind::File && present.kind != Kind::Link;
    }

    /// Returns false if the change removes a file that is not there.
    bool add_file(const Changes::FileChange& wanted) {
        const auto& [path, content] = wanted;
        const DiskEntry present =
            emptied_.contains(paths_.key(path)) ? DiskEntry() : context_->editor->look(path);
        const bool movable = present.kind == Kind::File || present.kind == Kind::Link;
        if (content.kind == Content::Kind::Nothing && !movable) {
            return false;
        }
        if (present.exists() && !movable) {
            throw Failure(Message("repair.not-a-file").with("path", path));
        }
        FileStep step{.path = path,
                      .in_place =
                          content.kind == Content::Kind::Edit && present.kind == Kind::File};
        std::uint64_t size = 0;
        if (content.is_file()) {
            step.digest = digest_of(*context_, content.source);
            size = context_->editor->look(content.source).size;
        } else if (content.kind == Content::Kind::LinkTo) {
            step.digest = "link:" + content.source;
        }
        if (!step.digest.empty()) {
            add_folders_to(paths_.parent(path));
            claim(path, size);
        }
        if (present.exists()) {
            constexpr std::size_t name_limit = 100;
            const std::string name = paths_.name(path);
            step.backup =
                std::to_string(batch_.files.size()) + (name.size() < name_limit ? "-" + name : "");
        }
        const std::string store = paths_.join(state_folder(*context_->host), "journal");
        claim(store, &need_at(store) == &need_at(path) && !step.in_place ? 0 : present.size);
        batch_.files.push_back(std::move(step));
        return true;
    }

    void add_folders_to(const std::string& folder) {
        if (!checked_folders_.insert(paths_.key(folder)).second ||
            (context_->host->is_folder(folder) && !is_taken_away(folder))) {
            return;
        }
        if (paths_.parent(folder) == folder ||
            (context_->editor->look(folder).exists() && !is_taken_away(folder))) {
            throw Failure(Message("repair.not-a-folder").with("path", folder));
        }
        add_folders_to(paths_.parent(folder));
        batch_.new_folders.push_back(folder);
    }

    Need& need_at(const std::string& path) {
        const auto [known, is_new] = volumes_.try_emplace(paths_.parent(path));
        if (is_new) {
            const std::string folder = existing_ancestor(*context_->host, known->first);
            known->second = context_->editor->volume_of(folder).id;
            needs_.try_emplace(known->second, Need{folder});
        }
        return needs_[known->second];
    }

    /// The overhead allows for rounding up to whole blocks, and for the file's journal entry.
    void claim(const std::string& path, std::uint64_t size) {
        constexpr std::uint64_t overhead = 4096;
        need_at(path).bytes += size + overhead;
    }

    const RepairContext* context_;
    const Changes* changes_;
    Paths paths_;
    Batch batch_;
    std::set<std::string> emptied_;
    std::set<std::string> checked_folders_;
    std::map<std::string, std::string> volumes_; ///< This maps each folder to its volume id.
    std::map<std::string, Need> needs_;          ///< The keys are volume ids.
};

/// Files are copied, not moved, so that they inherit the permissions of their new folder.
void place(const RepairContext& context, const FileStep& step, const Content& content) {
    if (content.kind == Content::Kind::LinkTo) {
        context.editor->make_link(step.path, content.source);
    } else if (step.in_place) {
        context.editor->overwrite(content.source, step.path);
    } else if (content.is_file()) {
        copy_whole(context, content.source, step.path, Durability::Lazy);
        context.editor->give_to_folder_owner(step.path);
    }
}

} // namespace

void require_changeable(const RepairContext& context, const Strings& files) {
    std::set<std::string> folders;
    for (const auto& path : files) {
        if (const std::string folder = context.paths().parent(path);
            folders.insert(folder).second) {
            require_rights(context, folder);
        }
        if (context.editor->is_in_use(path)) {
            throw Failure(Message("repair.in-use").with("path", path));
        }
    }
}

Batch plan_batch(const RepairContext& context, const Changes& changes) {
    return BatchPlanner(context, changes).plan();
}

void apply_batch(const RepairContext& context, const Batch& batch, const Changes& changes) {
    const Paths paths = context.paths();
    for (const auto& step : batch.files) {
        if (!step.backup.empty()) {
            make_folders(context, batch.backup_folder());
            const std::string backup = paths.join(batch.backup_folder(), step.backup);
            step.in_place ? copy_whole(context, step.path, backup, Durability::Flushed)
                          : move_entry(context, step.path, backup);
        }
    }
    for (const auto& folder : batch.removed_folders) {
        context.editor->remove(folder.path);
    }
    for (const auto& folder : batch.new_folders) {
        context.editor->make_folder(folder, std::nullopt);
    }
    const auto size_of = [&](const FileStep& step) {
        const Content& content = changes.files().at(paths.key(step.path)).content;
        return content.is_file() ? context.editor->look(content.source).size : 0;
    };
    std::uint64_t total = 0;
    for (const auto& step : batch.files) {
        total += context.progress ? size_of(step) : 0;
    }
    std::uint64_t done = 0;
    for (const auto& step : batch.files) {
        place(context, step, changes.files().at(paths.key(step.path)).content);
        if (context.progress) {
            done += size_of(step);
            context.progress(paths.name(step.path), done, total);
        }
    }
    for (const auto& variable : batch.variables) {
        context.editor->save_user_variable(variable.name, variable.after);
    }
    if (!batch.files.empty()) {
        context.editor->flush(
            existing_ancestor(*context.host, paths.parent(batch.files.back().path)));
    }
}

} // namespace cudoctor
