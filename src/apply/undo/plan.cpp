#include "apply/undo/plan.hpp"

#include <algorithm>
#include <ranges>

#include "apply/packages/installed.hpp"
#include "apply/transaction/batch.hpp"
#include "apply/transaction/files.hpp"
#include "apply/transaction/undo.hpp"
#include "apply/undo/site_change.hpp"
#include "base/lists.hpp"
#include "collect/python/package_health.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t shown_limit = 10;

Strings sites_of(const Paths& paths, const std::vector<Batch>& batches) {
    Strings sites;
    for (const auto& path : files_of(batches)) {
        if (std::string site = site_holding(paths, path);
            !site.empty() && !paths.is_among(site, sites)) {
            sites.push_back(std::move(site));
        }
    }
    return sites;
}

class UndoPlanner {
public:
    UndoPlanner(const RepairContext& context, const Journal& journal)
        : context_(&context), paths_(context.paths()), change_(journal.describe()),
          finished_(change_.state == ChangeState::Finished), plan_{.batches = journal.batches()},
          files_(histories_of(context, plan_.batches)) {
        plan_.steps.push_back({Message("undo.take-back")
                                   .with("id", change_.id)
                                   .with("time", change_.time)
                                   .with("command", change_.command_text())});
    }

    UndoPlan plan(bool force) {
        require_backups();
        for (const auto& site : sites_of(paths_, plan_.batches)) {
            plan_site(site);
        }
        leave_out_lost_folders();
        // A changed package is reported once, not once for each of its files.
        const bool names_files = obstacles_.empty();
        for (const auto& name : find_changed_since(*context_, plan_.batches, finished_)) {
            require_no_other_release_beside(name);
            if (names_files) {
                obstacles_.push_back(Message("undo.changed").with("name", name));
            }
        }
        if (!force && !obstacles_.empty()) {
            obstacles_.resize(std::min(obstacles_.size(), shown_limit));
            throw Failure(Message("undo.refused")
                              .with("obstacles", Message::list(obstacles_))
                              .with("id", change_.id));
        }
        Strings moved = files_of(plan_.batches);
        for (const auto& package : plan_.evictions) {
            append(moved,
                   removable_files(*context_->host, package, prefix_of_site(paths_, package.site)));
        }
        require_changeable(*context_, moved);
        describe_other_files();
        return std::move(plan_);
    }

private:
    Failure impossible(Message reason) const {
        return Failure(
            Message("undo.impossible").with("reason", std::move(reason)).with("id", change_.id));
    }

    /// In an unfinished change, a file without a backup is not yet moved or is already restored.
    void require_backups() const {
        for (const auto& [key, file] : files_) {
            if (finished_ && !file.backup.empty() && !is_compiled_python(paths_, file.path) &&
                !context_->editor->look(file.backup).exists()) {
                throw impossible(Message("undo.backup-gone")
                                     .with("path", file.path)
                                     .with("backup", file.backup));
            }
        }
    }

    bool made_folder(const std::string& folder) const {
        return std::ranges::any_of(plan_.batches, [&](const Batch& batch) {
            return paths_.is_among(folder, batch.new_folders);
        });
    }

    void plan_site(const std::string& site) {
        if (!context_->host->is_folder(site) && (finished_ || !made_folder(site))) {
            throw impossible(Message("undo.folder-gone").with("path", site));
        }
        SiteChange change =
            read_site_change(*context_, site, plan_.batches.front(), files_, finished_);
        if (change.made_anew) {
            Message anew = Message("undo.made-anew").with("path", prefix_of_site(paths_, site));
            // A copy of the environment also looks new, but holds exactly what the change left.
            if (change.added.empty() || !change.rivals.empty() || !has_placed_files(site)) {
                throw impossible(anew);
            }
            obstacles_.push_back(std::move(anew));
        }
        if (!change.incomplete.empty()) {
            const Package& package = change.incomplete.front();
            throw impossible(Message("undo.incomplete")
                                 .with("package", package.name)
                                 .with("version", package.version));
        }
        for (const auto& rival : change.rivals) {
            plan_eviction(rival);
        }
        for (const auto& package : change.uninstalled) {
            obstacles_.push_back(Message("undo.uninstalled").with("release", package.title()));
        }
        for (auto& broken : change.broken_dependencies) {
            obstacles_.push_back(Message("undo.needed").with("requirement", broken));
            plan_.notes.push_back(
                Message("undo.now-broken").with("requirement", std::move(broken)));
        }
        for (auto& batch : plan_.batches) {
            std::erase_if(batch.files, [&](const FileStep& step) {
                return change.shared_files.contains(paths_.key(step.path));
            });
        }
        describe_packages(change);
        package_files_.merge(change.package_files);
    }

    bool has_placed_files(const std::string& site) const {
        return std::ranges::all_of(files_, [&](const auto& entry) {
            const FileHistory& file = entry.second;
            return !paths_.is_within(file.path, site) || file.digests.back().empty() ||
                   is_compiled_python(paths_, file.path) ||
                   context_->editor->look(file.path).exists();
        });
    }

    void plan_eviction(const Package& rival) {
        if (rival.from_conda || !context_->host->is_file(file_list_of(paths_, rival))) {
            throw Failure(Message("undo.not-pips").with("release", rival.title()));
        }
        obstacles_.push_back(Message("undo.installed-since").with("release", rival.title()));
        plan_.steps.push_back({Message("undo.evict").with("release", rival.title())});
        plan_.evictions.push_back(rival);
    }

    /// True if the batch changed a toolkit or another plain folder, and that folder is gone.
    bool has_lost_its_folder(const Batch& batch) const {
        return !batch.files.empty() && std::ranges::all_of(batch.files, [&](const FileStep& step) {
            const std::string folder = paths_.parent(step.path);
            return !context_->host->is_folder(folder) && site_holding(paths_, step.path).empty() &&
                   (finished_ || !made_folder(folder)) &&
                   std::ranges::count(batch.removed_folders, folder, &FolderStep::path) == 0;
        });
    }

    /// Backups must not be restored into a folder that has been deleted.
    void leave_out_lost_folders() {
        std::optional<Message> gone;
        for (auto& batch : plan_.batches) {
            if (has_lost_its_folder(batch)) {
                const std::string folder = paths_.parent(batch.files.front().path);
                gone = Message("undo.folder-gone").with("path", folder);
                obstacles_.push_back(*gone);
                plan_.notes.push_back(Message("undo.left-out").with("path", folder));
                batch = {.file = batch.file, .variables = batch.variables};
            }
        }
        if (gone && std::ranges::all_of(plan_.batches, &Batch::empty)) {
            throw impossible(*gone);
        }
    }

    /// A later release of an NVIDIA library may have extra files, which would mix with the restored
    /// release. Outside a Python package, no list says which files belong to a release.
    void require_no_other_release_beside(const std::string& path) const {
        const auto family = [&](const std::string& file) {
            return std::pair(component_of(paths_.name(file)),
                             LibraryName::parse(paths_.name(file)).number.major());
        };
        if (family(path).first == nullptr || !site_holding(paths_, path).empty()) {
            return;
        }
        for (const auto& other : context_->host->entries(paths_.parent(path))) {
            if (family(other) == family(path) && !files_.contains(paths_.key(other))) {
                throw Failure(Message("undo.would-mix").with("path", other));
            }
        }
    }

    void describe_packages(const SiteChange& change) {
        for (const auto& package : change.added) {
            if (!context_->host->is_folder(package.metadata) ||
                std::ranges::count(change.rivals, package.name, &Package::name) > 0) {
                continue;
            }
            plan_.steps.push_back({Message("undo.remove-package")
                                       .with("release", package.title())
                                       .with("path", change.site)});
        }
        for (const auto& package : change.removed) {
            plan_.steps.push_back({Message("undo.restore-package")
                                       .with("release", package.title())
                                       .with("path", change.site)});
        }
    }

    void describe_other_files() {
        Strings files = files_of(plan_.batches);
        std::erase_if(files, [&](const std::string& path) {
            return is_compiled_python(paths_, path) || package_files_.contains(paths_.key(path)) ||
                   (files_.at(paths_.key(path)).backup.empty() &&
                    !context_->editor->look(path).exists());
        });
        for (const auto& path : files | std::views::take(shown_limit)) {
            plan_.steps.push_back({Message("undo.restore").with("name", path)});
        }
        if (files.size() > shown_limit) {
            plan_.steps.push_back(
                {Message("undo.restore-more")
                     .with("count", static_cast<std::int64_t>(files.size() - shown_limit))});
        }
        for (const auto& batch : plan_.batches) {
            for (const auto& variable : batch.variables) {
                add_once(plan_.steps, FixStep{Message("undo.restore").with("name", variable.name)});
            }
        }
    }

    const RepairContext* context_;
    Paths paths_;
    RecordedChange change_;
    bool finished_;
    UndoPlan plan_;
    FileHistories files_;
    std::vector<Message> obstacles_; ///< `--force` overrides these obstacles.
    std::set<std::string> package_files_;
};

} // namespace

Strings folders_to_lock(const RepairContext& context, const std::vector<Batch>& batches) {
    Strings folders = sites_of(context.paths(), batches);
    for (const auto& batch : batches) {
        append(folders, batch.locked_folders);
    }
    return folders;
}

UndoPlan plan_undo(const RepairContext& context, const Journal& journal, bool force) {
    return UndoPlanner(context, journal).plan(force);
}

} // namespace cudoctor
