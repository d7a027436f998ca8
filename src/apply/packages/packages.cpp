#include "apply/packages/packages.hpp"

#include <algorithm>
#include <set>

#include "apply/packages/installed.hpp"
#include "apply/packages/installer.hpp"
#include "apply/packages/staged_host.hpp"
#include "apply/packages/staging.hpp"
#include "base/lists.hpp"
#include "collect/files/folders.hpp"
#include "collect/python/package_health.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

/// A package in the base Python's site does not belong to the environment, so it is not replaced.
bool is_replaceable(const Paths& paths, const Python& python, const std::string& site,
                    const Package& package) {
    return paths.same(package.site, site) ||
           (paths.same(package.site, python.user_site) && python.prefix == python.base_prefix);
}

Refusal owned_by_conda(const Strings& names) {
    return Refusal({{.code = Code::PackageConflict,
                     .subject = names.front(),
                     .message = Message("repair.condas").with("packages", names),
                     .evidence = {because(Message("repair.conda-loses-track"))},
                     .fix = {{Message("fix.owned-by-conda").with("packages", names)}}}});
}

bool is_installed_already(const RepairContext& context, const Package& staged,
                          const Package* installed) {
    if (installed == nullptr || installed->version != staged.version ||
        !context.host->is_file(file_list_of(context.paths(), *installed))) {
        return false;
    }
    const Paths paths = context.paths();
    // Files that the installer generates differ between runs, so they are not compared.
    const auto own_files = [&](const Package& package) {
        std::set<std::string> files;
        for (const auto& path :
             listed_files(*context.host, package, file_list_of(paths, package))) {
            const bool generated =
                path.ends_with(".pyc") || !paths.is_within(path, package.site) ||
                (paths.is_within(path, package.metadata) && paths.name(path) != "METADATA");
            if (!generated) {
                files.insert(paths.relative(path, package.site));
            }
        }
        return files;
    };
    const std::set<std::string> files = own_files(staged);
    return files == own_files(*installed) && std::ranges::all_of(files, [&](const auto& file) {
               return have_same_content(context, paths.join(staged.site, file),
                                        paths.join(installed->site, file));
           });
}

/// In a prefix, Scripts lies two folders above site-packages. In Windows' user site it lies one
/// above, as Python311\Scripts.
void move_scripts_for_user_site(const RepairContext& context, const Package& staged) {
    const Paths paths = context.paths();
    const std::string record = file_list_of(paths, staged);
    const std::string scripts = paths.absolute("../../Scripts", staged.site);
    for (const auto& path : listed_files(*context.host, staged, record)) {
        if (paths.is_within(path, scripts) && context.host->is_file(path)) {
            const std::string moved =
                paths.absolute("../Scripts/" + paths.relative(path, scripts), staged.site);
            make_folders(context, paths.parent(moved));
            move_entry(context, path, moved);
        }
    }
    const std::string text = context.host->read_bytes(record).value_or("");
    remove_if_present(context, record);
    write_new(context, record, replace_all(text, "../../Scripts/", "../Scripts/"));
}

class PackageChanges {
public:
    PackageChanges(const RepairContext& context, const Python& python)
        : host_(context.host), python_(&python), site_(install_site(context, python)),
          changes_(context.paths()) {
        changes_.pruned_folders = {site_, python.user_site.empty() ? site_ : python.user_site};
    }

    const std::string& site() const { return site_; }
    const Changes& changes() const { return changes_; }
    const Strings& new_files() const { return new_files_; }

    void remove(const std::string& name) {
        for (const auto& package : python_->packages) {
            if (package.name == name && is_replaceable(host_->paths(), *python_, site_, package)) {
                // A RECORD can name any file, so only files under the prefix are removed.
                const std::string top = prefix_of_site(host_->paths(), package.site);
                for (const auto& path : removable_files(*host_, package, top)) {
                    changes_.take_away(path);
                }
            }
        }
    }

    void add(const Package& staged, const std::string& stage) {
        const Paths paths = host_->paths();
        for (const auto& source : listed_files(*host_, staged, file_list_of(paths, staged))) {
            if (paths.is_within(source, stage) && host_->is_file(source)) {
                const std::string path = paths.absolute(paths.relative(source, staged.site), site_);
                if (!changes_.files().contains(paths.key(path)) && host_->is_file(path)) {
                    overwritten_.push_back(path);
                }
                put(path, source);
            }
        }
    }

    /// conda may own the same files under another package name, as with opencv and opencv-python.
    void require_no_file_of_condas() const {
        const Paths paths = host_->paths();
        const std::string folder = paths.join(python_->prefix, "conda-meta");
        for (const auto& record :
             overwritten_.empty() ? Strings() : host_->entries(folder, "", ".json")) {
            const std::string text = host_->read_bytes(record).value_or("");
            const Strings words = split_words(replace_all(text, "\\\\", "/"), "\"");
            const std::set<std::string> listed(words.begin(), words.end());
            if (std::ranges::any_of(overwritten_, [&](const std::string& path) {
                    return listed.contains(
                        replace_all(paths.relative(path, python_->prefix), "\\", "/"));
                })) {
                throw owned_by_conda({std::string(before(paths.name(record), ".json"))});
            }
        }
    }

    /// Replaces the whole folder, as pip would for a --target.
    void replace_folder(const std::string& folder, const std::string& staged) {
        const Paths paths = host_->paths();
        changes_.pruned_folders.push_back(folder);
        for (const auto& path : files_under(*host_, folder).value_or(Strings())) {
            changes_.take_away(path);
        }
        for (const auto& path : files_under(*host_, staged).value_or(Strings())) {
            put(paths.join(folder, paths.relative(path, staged)), path);
        }
    }

private:
    void put(const std::string& path, const std::string& source) {
        changes_.put(path, {Content::Kind::CopyOf, source});
        new_files_.push_back(path);
    }

    const Host* host_;
    const Python* python_;
    std::string site_;
    Changes changes_;
    Strings new_files_;
    Strings overwritten_; ///< These overwritten files belong to packages that stay installed.
};

/// All wheels go into one call, so that pip can order them by their dependencies.
Strings offline_arguments(Transaction& transaction, const Fix& steps) {
    const Paths paths = transaction.context().paths();
    Strings arguments{"--no-index"};
    for (const InstallWheel* install : actions_of<InstallWheel>(steps)) {
        const auto& wheel = install->file;
        std::string path = wheel->path;
        if (!wheel->rename_to.empty()) {
            path = paths.join(transaction.scratch_folder(), paths.name(wheel->rename_to));
            transaction.context().editor->copy(wheel->path, path, Durability::Lazy);
        }
        arguments.push_back(path);
    }
    return arguments;
}

void stage_packages(Transaction& transaction, const StagingPrefix& stage, InstallPackages install,
                    PackageChanges& wanted) {
    const std::string folder = install.target;
    install.target = folder.empty() ? "" : transaction.scratch_folder();
    stage.install(install.arguments(), install.constraints);
    if (!folder.empty()) {
        wanted.replace_folder(folder, install.target);
    }
}

} // namespace

std::string install_site(const RepairContext& context, const Python& python) {
    // pip also falls back to the user site when a system-wide Python is not writable.
    const bool for_user =
        python.kind == PythonKind::System && !python.user_site.empty() &&
        !context.editor->may_write_in(existing_ancestor(*context.host, python.site));
    return for_user ? python.user_site : python.site;
}

void require_harmless(const RepairContext& context, const Python& python, const Strings& removed,
                      const std::vector<Package>& added) {
    Collector collector(*context.host, false);
    std::vector<Package> before = python.packages;
    read_origins(collector, before, python.version);
    const std::string site = install_site(context, python);
    std::vector<Package> afterwards = added;
    Strings condas;
    for (const auto& package : before) {
        const bool hidden = std::ranges::count(afterwards, package.name, &Package::name) > 0;
        const bool goes = is_replaceable(context.paths(), python, site, package) &&
                          (contains(removed, package.name) ||
                           std::ranges::count(added, package.name, &Package::name) > 0);
        if (goes && package.from_conda) {
            condas.push_back(package.name);
        } else if (!goes && !hidden) {
            afterwards.push_back(package);
        }
    }
    if (!condas.empty()) {
        throw owned_by_conda(condas);
    }
    Finding finding{.code = Code::PackageConflict, .fix = {{Message("repair.choose-for-others")}}};
    Strings askers;
    for (const auto& broken : find_newly_broken(before, afterwards)) {
        if (broken.substitute.empty()) {
            add_once(askers, broken.asker.name);
            finding.evidence.push_back(because(broken.describe()));
        }
    }
    if (!askers.empty()) {
        finding.subject = askers.front();
        finding.message = Message("repair.would-break").with("packages", askers);
        throw UnfitReleases({std::move(finding)});
    }
}

PackageAttempt try_packages(Transaction& transaction, const Python& python, const Fix& steps,
                            const StagedCheck& check) {
    PackageChanges wanted(transaction.context(), python);
    require_rights(transaction.context(), wanted.site()); // Fail before the large download.
    const NamedPackages named = packages_named_in(steps);
    for (const auto& name : named.removed) {
        wanted.remove(name);
    }
    // pip would skip a wheel of the installed version, although it may be another build.
    Strings given_as_files;
    for (const InstallWheel* install : actions_of<InstallWheel>(steps)) {
        given_as_files.push_back(normal_package_name(install->file->build.package));
    }
    Strings hidden = named.removed;
    append(hidden, given_as_files);
    // pip cannot uninstall the stand-in for the old release, and would report it as installed.
    for (const auto& request : named.installed) {
        if (const Package* const old = python.package(request.package);
            old != nullptr && !request.allows(old->version)) {
            hidden.push_back(old->name);
        }
    }
    const StagingPrefix stage(transaction, python, hidden);
    for (const InstallPackages* install : actions_of<InstallPackages>(steps)) {
        stage_packages(transaction, stage, with_mirror(transaction.context(), *install), wanted);
    }
    if (!given_as_files.empty()) {
        stage.install(offline_arguments(transaction, steps));
    }
    std::vector<Package> staged = stage.packages();
    std::erase_if(staged, [&](const Package& package) {
        return contains(given_as_files, package.name) &&
               is_installed_already(transaction.context(), package, python.package(package.name));
    });
    require_harmless(transaction.context(), python, named.removed, staged);
    for (const auto& package : staged) {
        wanted.remove(package.name);
    }
    for (const auto& package : staged) {
        if (transaction.context().host->is_windows() && wanted.site() == python.user_site) {
            move_scripts_for_user_site(transaction.context(), package);
        }
        wanted.add(package, stage.prefix());
    }
    wanted.require_no_file_of_condas();
    if (check && !check(*host_with_changes(*transaction.context().host, wanted.changes()))) {
        remove_tree(transaction.context(), stage.prefix()); // The next try needs the space.
        return {.staged = std::move(staged)};
    }
    transaction.apply(wanted.changes());
    return {.is_applied = true, .files = wanted.new_files()};
}

} // namespace cudoctor
