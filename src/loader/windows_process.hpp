#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loader/process.hpp"

namespace cudoctor {

/// Simulates the DLL search of Windows. docs/reference/loaders.md states the rules and limits.
class WindowsProcess final : public Process {
public:
    /// `path` holds PATH's entries as written. A store app is one from the Microsoft Store.
    WindowsProcess(ImageStore& images, std::string program, Strings path, bool is_store_app,
                   Strings first_folders = {});

    /// Simulates `os.environ["PATH"] = ...` inside the process.
    void prepend_to_path(const Strings& folders);
    /// Simulates AddDllDirectory.
    void add_dll_folder(const std::string& folder);
    /// Simulates SetDllDirectory. An empty `folder` only stops the search of the current folder.
    void set_dll_folder(const std::string& folder) { dll_folder_ = folder; }
    /// Simulates SetDefaultDllDirectories.
    void set_default_search(std::uint32_t flags) { default_search_ = flags; }
    /// Returns PATH with the changes made inside the process.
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
    Strings added_folders_; ///< The most recently added folder comes first.
    Strings known_dlls_;
    std::string system_folder_;
    bool is_store_app_;
    bool safe_search_;
};

} // namespace cudoctor
