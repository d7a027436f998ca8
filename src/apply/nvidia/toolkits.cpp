#include "apply/nvidia/toolkits.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// /usr and conda environments also hold other programs, so `use` never takes them off the path.
bool has_own_folder(const Host& host, const Toolkit& toolkit) {
    const Paths paths = host.paths();
    return toolkit.origin != Origin::Conda && toolkit.origin != Origin::Wheel &&
           toolkit.folder != "/usr" && toolkit.folder != "/usr/local" &&
           !host.is_folder(paths.join(toolkit.folder, "conda-meta")) &&
           !host.is_folder(paths.join(paths.parent(toolkit.folder), "conda-meta"));
}

/// True if this cuDNN has a folder of its own, as from its installer or an unpacked archive.
bool is_installed_apart(const Snapshot& snapshot, const InstalledLibrary& cudnn) {
    return cudnn.origin != Origin::Wheel && cudnn.origin != Origin::Framework &&
           cudnn.origin != Origin::Conda && cudnn.file.cuda.known() &&
           snapshot.toolkit_holding(cudnn.file.path) == nullptr &&
           has_text(lower(snapshot.paths().parent(cudnn.file.path)), "cudnn");
}

/// Returns one cuDNN per major version: the toolkit's own, or else the newest separate install.
std::vector<LibraryFile> cudnn_for(const Snapshot& snapshot, const Toolkit& toolkit) {
    const Paths paths = snapshot.paths();
    const auto is_inside = [&](const InstalledLibrary& cudnn) {
        const std::string folder = paths.parent(cudnn.file.path);
        return paths.is_within(folder, toolkit.folder) &&
               (snapshot.system.os == Os::Linux ||
                paths.is_within(folder, paths.join(toolkit.folder, "bin")));
    };
    auto installs = snapshot.cudnn_installs();
    std::ranges::stable_sort(installs, std::greater(), [&](const InstalledLibrary& cudnn) {
        return std::pair(is_inside(cudnn), cudnn.file.version);
    });
    std::vector<LibraryFile> files;
    for (const auto& cudnn : installs) {
        const bool belongs =
            is_inside(cudnn) || (is_installed_apart(snapshot, cudnn) &&
                                 cudnn.file.cuda.major() == toolkit.version.major());
        if (belongs && std::ranges::none_of(files, [&](const LibraryFile& file) {
                return file.abi.major() == cudnn.file.abi.major();
            })) {
            files.push_back(cudnn.file);
        }
    }
    return files;
}

/// The active toolkit is the first one on PATH, or else the one in CUDA_PATH or CUDA_HOME.
const ToolkitChoice* find_active(const Host& host, const std::vector<ToolkitChoice>& choices) {
    Strings entries = host.search_path();
    entries.push_back(host.variable("CUDA_PATH").value_or(host.variable_text("CUDA_HOME")));
    for (const auto& entry : entries) {
        if (const auto* const choice = find_first(choices, [&](const ToolkitChoice& candidate) {
                return !entry.empty() &&
                       host.paths().is_within(host.real_path(entry), candidate.toolkit.folder);
            })) {
            return choice;
        }
    }
    return nullptr;
}

Strings folders_in(const Host& host, const Toolkit& toolkit, const Strings& inner) {
    Strings folders;
    for (const auto& name : inner) {
        if (std::string folder = host.paths().join(toolkit.folder, name); host.is_folder(folder)) {
            folders.push_back(std::move(folder));
        }
    }
    return folders;
}

ListChange switch_list(const Host& host, const Snapshot& snapshot, const ToolkitChoice& choice,
                       const std::string& name, const Strings& inner) {
    const Paths paths = host.paths();
    ListChange list{name, folders_in(host, choice.toolkit, inner)};
    Strings entries = paths.split_list(host.variable_text(name));
    append(entries, snapshot.system.saved_path);
    for (const auto& other : snapshot.toolkits) {
        if (!has_own_folder(host, other) || other.folder == choice.toolkit.folder) {
            continue;
        }
        append(list.dropped, folders_in(host, other, inner));
        for (const auto& entry : entries) { // An entry may be a link, such as /usr/local/cuda.
            if (paths.is_absolute(entry) && paths.is_within(host.real_path(entry), other.folder)) {
                add_once(list.dropped, entry);
            }
        }
    }
    if (name != snapshot.system.library_path_name()) {
        return list;
    }
    for (const auto& cudnn : choice.cudnn) {
        if (!paths.is_within(cudnn.path, choice.toolkit.folder)) {
            add_once(list.front, paths.parent(cudnn.path));
        }
    }
    for (const auto& cudnn : snapshot.cudnn_installs()) {
        if (is_installed_apart(snapshot, cudnn) &&
            cudnn.file.cuda.major() != choice.toolkit.version.major()) {
            add_once(list.dropped, paths.parent(cudnn.file.path));
        }
    }
    return list;
}

} // namespace

std::vector<ToolkitChoice> toolkit_choices(const Host& host, const Snapshot& snapshot) {
    std::vector<ToolkitChoice> choices;
    for (const auto& toolkit : snapshot.toolkits) {
        if (has_own_folder(host, toolkit)) {
            choices.push_back({toolkit, cudnn_for(snapshot, toolkit)});
        }
    }
    const ToolkitChoice* const active = find_active(host, choices);
    for (auto& choice : choices) {
        choice.active = &choice == active;
    }
    return choices;
}

std::string library_folder_of(const Host& host, const Toolkit& toolkit) {
    const Paths paths = host.paths();
    if (!host.is_windows()) {
        const Strings folders = folders_in(host, toolkit, {"lib64", "lib"});
        return folders.empty() ? paths.join(toolkit.folder, "lib64") : folders.front();
    }
    return paths.join(toolkit.folder, toolkit.version.major() >= 13 ? "bin/x64" : "bin");
}

VariableChanges activation_of(const Host& host, const Snapshot& snapshot,
                              const ToolkitChoice& choice) {
    VariableChanges changes{
        .set = {{"CUDA_PATH", choice.toolkit.folder}, {"CUDA_HOME", choice.toolkit.folder}}};
    if (host.is_windows()) {
        changes.lists = {switch_list(host, snapshot, choice, "PATH", {"bin/x64", "bin"})};
    } else {
        changes.lists = {switch_list(host, snapshot, choice, "PATH", {"bin"}),
                         switch_list(host, snapshot, choice, "LD_LIBRARY_PATH", {"lib64"})};
    }
    return changes;
}

} // namespace cudoctor
