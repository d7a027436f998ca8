#include "loader/windows_process.hpp"

#include <utility>

#include "base/lists.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view session_manager =
    R"(HKLM\SYSTEM\CurrentControlSet\Control\Session Manager)";

} // namespace

WindowsProcess::WindowsProcess(ImageStore& images, std::string program, Strings path,
                               bool is_store_app, Strings first_folders)
    : Process(images, std::move(program), std::move(first_folders)), path_(std::move(path)),
      system_folder_(architecture() == Architecture::X86
                         ? host().paths().join(host().facts().windows_folder, "SysWOW64")
                         : host().system32()),
      is_store_app_(is_store_app), safe_search_(host().registry_value(std::string(session_manager),
                                                                      "SafeDllSearchMode") != "0") {
    for (const auto& [name, file] :
         host().registry_values(std::string(session_manager) + "\\KnownDLLs")) {
        known_dlls_.push_back(lower(file));
    }
    start();
}

void WindowsProcess::prepend_to_path(const Strings& folders) {
    path_.insert(path_.begin(), folders.begin(), folders.end());
}

void WindowsProcess::add_dll_folder(const std::string& folder) {
    added_folders_.insert(added_folders_.begin(), folder);
}

bool WindowsProcess::is_virtual(const std::string& name) const {
    const std::string key = lower(name);
    return key.starts_with("api-ms-") || key.starts_with("ext-ms-");
}

bool WindowsProcess::is_trusted(const std::string& path) const {
    // Windows' own DLLs also use manifests and redirection, which we do not follow.
    const Paths paths = host().paths();
    return paths.same(paths.parent(path), system_folder_) &&
           component_of(paths.name(path)) == nullptr;
}

std::vector<Place> WindowsProcess::selected_folders(std::uint32_t flags,
                                                    const std::string& own_folder) const {
    const auto selects = [&](std::uint32_t flag) {
        return (flags & (flag | dll_search::default_folders)) != 0;
    };
    std::vector<Place> folders;
    if ((flags & dll_search::library_folder) != 0 && !own_folder.empty()) {
        folders.push_back({own_folder, SearchRule::LibraryFolder});
    }
    if (selects(dll_search::program_folder)) {
        folders.push_back({host().paths().parent(program()), SearchRule::ProgramFolder});
    }
    if (selects(dll_search::added_folders)) {
        for (const auto& folder : added_folders_) {
            folders.push_back({folder, SearchRule::AddedFolder});
        }
        if (!dll_folder_.value_or("").empty()) {
            folders.push_back({*dll_folder_, SearchRule::AddedFolder});
        }
    }
    if (selects(dll_search::system32)) {
        folders.push_back({system_folder_, SearchRule::SystemFolder});
    }
    return folders;
}

std::vector<Place> WindowsProcess::standard_folders(const Place& first) const {
    const std::string& windows = host().facts().windows_folder;
    std::vector<Place> folders{first,
                               {system_folder_, SearchRule::SystemFolder},
                               {host().paths().join(windows, "System"), SearchRule::SystemFolder},
                               {windows, SearchRule::SystemFolder}};
    if (!dll_folder_) {
        folders.insert(safe_search_ ? folders.end() : folders.begin() + 1,
                       {".", SearchRule::CurrentFolder});
    } else if (!dll_folder_->empty()) {
        folders.insert(folders.begin() + 1, {*dll_folder_, SearchRule::AddedFolder});
    }
    for (const auto& entry : path_) {
        if (!is_unusable_path_entry(entry)) {
            folders.push_back({entry, SearchRule::Path});
        }
    }
    return folders;
}

std::vector<Place> WindowsProcess::places_for(const std::string& name,
                                              const std::vector<const Module*>& /*chain*/,
                                              const LoadRequest& request) const {
    const Paths paths = host().paths();
    const std::string own_folder =
        paths.is_absolute(request.name) ? paths.parent(request.name) : "";
    const bool altered = request.search == dll_search::altered_path && !own_folder.empty();
    std::uint32_t flags = request.search & ~dll_search::altered_path;
    if (flags == 0) {
        flags =
            is_store_app_ && default_search_ == 0 ? dll_search::default_folders : default_search_;
        flags |= flags != 0 && altered ? dll_search::library_folder : 0;
    }
    std::vector<Place> places;
    if (contains(known_dlls_, lower(name))) {
        places = {{system_folder_, SearchRule::KnownDll}};
    } else if (flags != 0) {
        places = selected_folders(flags, own_folder);
    } else {
        places =
            standard_folders(altered ? Place{own_folder, SearchRule::LibraryFolder}
                                     : Place{paths.parent(program()), SearchRule::ProgramFolder});
    }
    for (auto& place : places) {
        place.path = paths.join(host().absolute(place.path), name);
    }
    return places;
}

} // namespace cudoctor
