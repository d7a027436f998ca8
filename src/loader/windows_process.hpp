#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loader/process.hpp"

namespace cudoctor {

/// The DLL search of Windows; docs/loaders.md states the rules and their limits.
class WindowsProcess final : public Process {
public:
    /// `path` holds PATH's entries as written. A packaged program is one from the Microsoft Store.
    WindowsProcess(ImageStore& images, std::string program, Strings path, bool is_store_app,
                   Strings first_folders = {});

    /// As `os.environ["PATH"] = ...` does inside the process.
    void prepend_to_path(const Strings& folders);
    /// AddDllDirectory.
    void add_dll_folder(const std::string& folder);
    /// SetDllDirectory. An empty `folder` only takes the current one out of the search.
    void set_dll_folder(const std::string& folder) { dll_folder_ = folder; }
    /// SetDefaultDllDirectories.
    void set_default_search(std::uint32_t flags) { default_search_ = flags; }
    /// As it now is inside the process.
    const Strings& path() const { return path_; }
    bool is_trusted(const std::string& path) const override;

private:
    std::vector<Place> places_for(const std::string& name, const std::vector<const Module*>& chain,
                                  const LoadRequest& request) const override;
    bool is_virtual(const std::string& name) const override;
    std::vector<Place> selected_folders(std::uint32_t flags, const std::string& own_folder) const;
    std::vector<Place> standard_folders(const Place& first) const;

    Strings path_;
    std::optional<std::string> dll_folder_;
    std::uint32_t default_search_ = 0;
    Strings added_folders_; ///< The latest first.
    Strings known_dlls_;
    std::string system_folder_;
    bool is_store_app_;
    bool safe_search_;
};

} // namespace cudoctor
