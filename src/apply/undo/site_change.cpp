#include "apply/undo/site_change.hpp"

#include <algorithm>

#include "apply/packages/installed.hpp"
#include "apply/transaction/files.hpp"
#include "apply/transaction/undo.hpp"
#include "base/lists.hpp"
#include "collect/python/package_health.hpp"
#include "collect/python/packages.hpp"
#include "fixes/broken_dependencies.hpp"

namespace cudoctor {
namespace {

bool has_name(const std::vector<Package>& packages, const std::string& name) {
    return std::ranges::count(packages, name, &Package::name) > 0;
}

class SiteReader {
public:
    SiteReader(const RepairContext& context, const std::string& site, const Batch& first_batch,
               const FileHistories& files, bool finished)
        : context_(&context), paths_(context.paths()), first_batch_(&first_batch), files_(&files),
          finished_(finished), time_(context.editor->look(first_batch.file).modified),
          change_{site} {
        Collector collector(*context.host, false);
        installed_ = read_packages(collector, {site});
        // An interrupted run can leave a package's metadata folder empty.
        std::erase_if(installed_, [&](const Package& package) {
            return context.host->is_folder(package.metadata) &&
                   context.host->entries(package.metadata).empty();
        });
        read_origins(collector, installed_, Version::parse(after(paths_.parent(site), "python")));
    }

    SiteChange read() {
        find_releases();
        for (const auto& package : installed_) {
            if (!is_ours(package) && (is_touched(package.name) ||
                                      (is_newer(package) && would_be_overwritten(package)))) {
                change_.rivals.push_back(package);
                note_files(present_files(package));
            }
        }
        for (const auto& package : finished_ ? change_.added : std::vector<Package>()) {
            if (has_name(change_.removed, package.name) && !has_name(installed_, package.name)) {
                change_.uninstalled.push_back(package);
            }
        }
        find_shared_files();
        find_incomplete_backups();
        find_broken_dependencies();
        change_.made_anew = is_made_anew();
        return std::move(change_);
    }

private:
    const FileHistory* history_of(const std::string& path) const {
        const auto found = files_->find(paths_.key(path));
        return found != files_->end() ? &found->second : nullptr;
    }

    bool is_touched(const std::string& name) const {
        return has_name(change_.removed, name) || has_name(change_.added, name);
    }

    bool is_among(const Package& package, const std::vector<Package>& packages) const {
        return std::ranges::any_of(packages, [&](const Package& other) {
            return paths_.same(other.metadata, package.metadata);
        });
    }

    bool is_newer(const std::string& path) const {
        return context_->editor->look(path).modified > time_;
    }

    /// pip and uv rewrite the file list at each install, but conda links an old one from its cache.
    bool is_newer(const Package& package) const {
        const std::string list = file_list_of(paths_, package);
        return is_newer(package.from_conda || !context_->host->is_file(list) ? package.metadata
                                                                             : list);
    }

    Strings files_in(const Package& package, const std::string& list) const {
        return context_->host->is_file(list) ? listed_files(*context_->host, package, list)
                                             : Strings();
    }

    Strings present_files(const Package& package) const {
        return files_in(package, file_list_of(paths_, package));
    }

    Strings original_files(const Package& package) const {
        const FileHistory* const list = history_of(file_list_of(paths_, package));
        return list != nullptr && context_->host->is_file(list->backup)
                   ? files_in(package, list->backup)
                   : present_files(package);
    }

    void find_releases() {
        for (const auto& [key, file] : *files_) {
            const auto package = paths_.same(paths_.parent(paths_.parent(file.path)), change_.site)
                                     ? package_at(paths_, paths_.parent(file.path))
                                     : std::nullopt;
            if (!package) {
                continue;
            }
            change_.package_files.insert(key);
            if (!file.backup.empty() && !is_among(*package, change_.removed)) {
                change_.removed.push_back(*package);
                note_files(original_files(*package));
            }
            if (!file.digests.back().empty() && !is_among(*package, change_.added)) {
                change_.added.push_back(*package);
                note_files(present_files(*package));
            }
        }
    }

    void note_files(const Strings& files) {
        for (const auto& path : files) {
            change_.package_files.insert(paths_.key(path));
        }
    }

    /// True if this installed release is one that the change found or left, and no other build.
    bool is_ours(const Package& package) const {
        if (!is_among(package, change_.added) && !is_among(package, change_.removed)) {
            return false;
        }
        const std::string list = file_list_of(paths_, package);
        const FileHistory* const history = history_of(list);
        if (history == nullptr) {
            return !context_->host->is_file(list) || !is_newer(list);
        }
        const std::string digest = digest_of(*context_, list);
        return digest.empty() || contains(history->digests, digest) ||
               (!history->backup.empty() && (!context_->host->is_file(history->backup) ||
                                             digest == digest_of(*context_, history->backup)));
    }

    bool would_be_overwritten(const Package& package) const {
        return std::ranges::any_of(present_files(package), [&](const std::string& path) {
            const FileHistory* const history = history_of(path);
            return history != nullptr && !is_compiled_python(paths_, path) &&
                   context_->host->is_file(history->backup) &&
                   !have_same_content(*context_, path, history->backup);
        });
    }

    bool is_bystander(const Package& package) const {
        return !is_ours(package) && !is_among(package, change_.rivals);
    }

    void find_shared_files() {
        for (const auto& package : installed_) {
            for (const auto& path :
                 is_bystander(package) && is_newer(package) ? present_files(package) : Strings()) {
                if (const FileHistory* const history = history_of(path);
                    history != nullptr && history->backup.empty()) {
                    change_.shared_files.insert(paths_.key(path));
                }
            }
        }
    }

    /// If identical files were not backed up, the removed release needs the added release's copies.
    void find_incomplete_backups() {
        if (first_batch_->saves_equal_files) {
            return;
        }
        std::set<std::string> rivals_files;
        std::set<std::string> added_files;
        std::size_t added_count = 0;
        for (const auto& package : installed_) {
            const bool rival = is_among(package, change_.rivals);
            if (rival || is_among(package, change_.added)) {
                added_count += rival ? 0 : 1;
                for (const auto& path : present_files(package)) {
                    (rival ? rivals_files : added_files).insert(paths_.key(path));
                }
            }
        }
        const auto is_lost = [&](const std::string& path) {
            if (history_of(path) != nullptr || path.ends_with(".pyc")) {
                return false;
            }
            // An absent file that no added release lists was absent before the change too.
            return context_->editor->look(path).exists()
                       ? rivals_files.contains(paths_.key(path))
                       : added_files.contains(paths_.key(path)) ||
                             (finished_ && added_count < change_.added.size());
        };
        for (const auto& package : change_.removed) {
            if (std::ranges::any_of(original_files(package), is_lost)) {
                change_.incomplete.push_back(package);
            }
        }
    }

    void find_broken_dependencies() {
        std::vector<Package> afterwards = change_.removed;
        for (Package package : installed_) {
            if (is_bystander(package)) {
                // An older package's requirements are ignored: `undo` only restores its old state.
                package.dependencies.resize(is_newer(package) ? package.dependencies.size() : 0);
                afterwards.push_back(std::move(package));
            }
        }
        for (const auto& broken : find_newly_broken(installed_, afterwards)) {
            if (broken.substitute.empty()) {
                change_.broken_dependencies.push_back(broken.describe());
            }
        }
    }

    /// True if the environment was recreated after the change: none of its marker files is older.
    bool is_made_anew() const {
        const std::string prefix = prefix_of_site(paths_, change_.site);
        const std::string settings = paths_.join(prefix, "pyvenv.cfg");
        const Strings records =
            context_->host->entries(paths_.join(prefix, "conda-meta"), "", ".json");
        if (!records.empty()) {
            return std::ranges::all_of(records,
                                       [&](const std::string& path) { return is_newer(path); });
        }
        return context_->host->is_file(settings) && is_newer(settings) &&
               std::ranges::all_of(installed_, [&](const Package& p) { return is_newer(p); });
    }

    const RepairContext* context_;
    Paths paths_;
    const Batch* first_batch_;
    const FileHistories* files_;
    bool finished_;
    std::int64_t time_; ///< The change began at this time.
    SiteChange change_;
    std::vector<Package> installed_;
};

} // namespace

FileHistories histories_of(const RepairContext& context, const std::vector<Batch>& batches) {
    FileHistories files;
    for (const auto& batch : batches) {
        for (const auto& step : batch.files) {
            files
                .try_emplace(context.paths().key(step.path),
                             FileHistory{step.path, backup_of(context, batch, step)})
                .first->second.digests.push_back(step.digest);
        }
    }
    return files;
}

SiteChange read_site_change(const RepairContext& context, const std::string& site,
                            const Batch& first_batch, const FileHistories& files, bool finished) {
    return SiteReader(context, site, first_batch, files, finished).read();
}

} // namespace cudoctor
