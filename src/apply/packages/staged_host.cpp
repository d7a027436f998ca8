#include "apply/packages/staged_host.hpp"

#include <map>
#include <ranges>
#include <set>

#include "os/forwarding_host.hpp"

namespace cudoctor {
namespace {

class StagedHost final : public ForwardingHost {
public:
    StagedHost(const Host& inner, const Changes& changes)
        : ForwardingHost(inner, inner.facts().environment), changes_(&changes) {
        for (const auto& site : changes.pruned_folders) {
            real_sites_.emplace_back(inner.real_path(site), site);
        }
        std::map<std::string, Folder> touched;
        for (const auto& [key, change] : changes.files()) {
            for (std::string path = change.path; paths().parent(path) != path;) {
                const std::string name = paths().name(path);
                path = paths().parent(path);
                if (!touched.try_emplace(paths().key(path), Folder{path})
                         .first->second.names.insert(name)
                         .second) {
                    break;
                }
            }
        }
        // A folder sorts before its contents, and is listed only after them.
        for (auto& [key, folder] : std::views::reverse(touched)) {
            const Strings present = inner.list(folder.path).value_or({});
            const std::set<std::string> changed = folder.names;
            folder.names.insert(present.begin(), present.end());
            Strings& listing = listings_[key];
            for (const auto& name : folder.names) {
                if (!changed.contains(name) ||
                    kind(paths().join(folder.path, name)) != EntryKind::Missing) {
                    listing.push_back(name);
                }
            }
        }
    }

    EntryKind kind(const std::string& path) const override {
        const std::string key = key_of(path);
        if (const auto file = changes_->files().find(key); file != changes_->files().end()) {
            return file->second.content.is_file() ? EntryKind::File : EntryKind::Missing;
        }
        if (const auto folder = listings_.find(key); folder != listings_.end()) {
            return folder->second.empty() ? EntryKind::Missing : EntryKind::Folder;
        }
        return ForwardingHost::kind(path);
    }

    FileResult<Strings> list(const std::string& folder) const override {
        const auto found = listings_.find(key_of(folder));
        if (found == listings_.end()) {
            return ForwardingHost::list(folder);
        }
        return found->second.empty() ? FileResult<Strings>(FileError::Missing) : found->second;
    }

    FileResult<std::unique_ptr<File>> open(const std::string& path) const override {
        const auto file = changes_->files().find(key_of(path));
        if (file == changes_->files().end()) {
            return ForwardingHost::open(path);
        }
        return file->second.content.is_file() ? ForwardingHost::open(file->second.content.source)
                                              : FileError::Missing;
    }

private:
    struct Folder {
        std::string path;
        std::set<std::string> names;
    };

    /// The loader resolves links, and so may reach a changed file by another path.
    std::string key_of(const std::string& path) const {
        for (const auto& [real, site] : real_sites_) {
            if (real != site && paths().is_within(path, real)) {
                return paths().key(paths().join(site, paths().relative(path, real)));
            }
        }
        return paths().key(path);
    }

    const Changes* changes_;
    NamedValues real_sites_;
    std::map<std::string, Strings> listings_;
};

} // namespace

std::unique_ptr<Host> host_with_changes(const Host& host, const Changes& changes) {
    return std::make_unique<StagedHost>(host, changes);
}

} // namespace cudoctor
