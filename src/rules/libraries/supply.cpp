#include "rules/libraries/supply.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"

namespace cudoctor {
namespace {

/// True if the loader searches this place before any folder that a variable can add.
bool beats_search_path(SearchRule rule) {
    return rule == SearchRule::LibraryFolder || rule == SearchRule::ProgramFolder ||
           rule == SearchRule::SystemFolder || rule == SearchRule::CurrentFolder;
}

} // namespace

void LibrarySupply::download(const Component& component, const Wheel& wheel, bool has_lost_file) {
    downloads_.push_back({&component, wheel});
    rewrite_ = rewrite_ || has_lost_file;
}

void LibrarySupply::let_win(const Component& component, const Strings& folders) {
    const auto uses = uses_of(*consumer_, component);
    bool wins = !uses.empty();
    for (const LibraryUse* use : uses) {
        const LibraryCopy* next = nullptr;
        for (const auto& copy : use->copies) {
            const bool wanted = paths_.same(paths_.parent(copy.file.path), folders.front());
            if (next != nullptr || copy.verdict == Verdict::WrongArchitecture) {
                continue;
            }
            if (!wanted && beats_search_path(copy.rule)) {
                add_new_steps(rivals_, {set_aside_step(copy)});
            } else {
                next = &copy;
            }
        }
        wins = wins && next != nullptr && next->rule != SearchRule::FullPath &&
               paths_.same(paths_.parent(next->file.path), folders.front());
        if (const std::string file = wanted_file_name(*snapshot_, *consumer_, *use);
            file != use->name && !is_linked(folders.front(), use->name, file)) {
            links_.push_back({use->name, paths_.join(folders.front(), file)});
        }
    }
    for (const auto& folder : folders) {
        // The loader searches the system's folders anyway, and they must not outrank Python's.
        const bool system = folder.starts_with("/usr/lib") && !has_text(folder, "cud") &&
                            !has_text(folder, "python");
        if (!system && (folder == folders.front()
                            ? !wins
                            : !paths_.is_among(folder, snapshot_->system.library_path()))) {
            add_once(search_folders_, folder);
        }
    }
}

bool LibrarySupply::is_linked(const std::string& folder, const std::string& name,
                              const std::string& file) const {
    return std::ranges::any_of(snapshot_->libraries, [&](const InstalledLibrary& library) {
        return library.file.path == paths_.join(folder, name) &&
               library.file.abi == LibraryName::parse(file).number;
    });
}

/// Returns a folder for files that must stay out of the environment's packages.
std::string LibrarySupply::own_folder() const {
    const Python& python = snapshot_->python.value();
    const bool shared = python.kind == PythonKind::System && !snapshot_->system.home.empty();
    return paths_.join(shared ? snapshot_->system.home : python.prefix, "nvidia-libraries");
}

Fix LibrarySupply::install_wheels() {
    if (downloads_.empty()) {
        return {};
    }
    const Python& python = snapshot_->python.value();
    InstallPackages install;
    Strings titles;
    // Changing the version of an installed wheel could break the package that asked for it,
    // and where pip puts a system Python's packages depends on the user's rights.
    bool apart = python.kind == PythonKind::System;
    for (const auto& [component, wheel] : downloads_) {
        install.packages.push_back(wheel.package + "==" + wheel.version.text());
        titles.push_back(component->title + " " + wheel.version.first(3).text());
        apart = apart || std::ranges::any_of(python.packages, [&, c = component,
                                                               &w = wheel](const Package& package) {
                    return package.name == w.package ? Version::parse(package.version) != w.version
                                                     : component_of_package(package.name) == c;
                });
    }
    // pip replaces the whole of a --target, so each set of wheels gets its own.
    const std::string site =
        apart ? paths_.join(own_folder(), downloads_.front().component->id) : python.site;
    install.target = apart ? site : "";
    install.reinstall = rewrite_ && !apart;
    const auto folder_of = [&](const Component& component) {
        return paths_.join(site,
                           wheel_folder(component, consumer_->cuda.major(), snapshot_->system.os));
    };
    for (const auto& [component, wheel] : downloads_) {
        let_win(*component,
                {wheel.folder.empty() ? folder_of(*component) : paths_.join(site, wheel.folder)});
        for (const auto& id : snapshot_->system.os == Os::Windows ? wheel.brings : Strings()) {
            add_once(search_folders_, folder_of(*find_component(id)));
        }
    }
    return install_steps(python, Message("fix.install-wheels").with("products", titles), install);
}

/// Paddle 2 on Linux asks for names that only a development package provides.
Fix LibrarySupply::make_links() {
    if (links_.empty()) {
        return {};
    }
    const std::string folder = paths_.join(own_folder(), "links");
    Fix fix{{Message("fix.make-link-folder"), Hint{{"mkdir", "-p", folder}}}};
    for (const auto& [name, target] : links_) {
        fix.push_back({Message("fix.make-link").with("name", name),
                       MakeLink{paths_.join(folder, name), target}});
    }
    search_folders_.insert(search_folders_.begin(), folder);
    return fix;
}

Fix LibrarySupply::extend_search() {
    Fix fix = make_links();
    if (!search_folders_.empty()) {
        fix.push_back(prepend_to_library_path(*snapshot_, search_folders_));
    }
    return fix;
}

} // namespace cudoctor
