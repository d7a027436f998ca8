#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loader/image_store.hpp"
#include "loader/trace.hpp"

namespace cudoctor {

/// The flags of LoadLibraryEx, with Windows' values. They hold for the dependencies too.
namespace dll_search {
constexpr std::uint32_t altered_path = 0x8;
constexpr std::uint32_t library_folder = 0x100;
constexpr std::uint32_t program_folder = 0x200;
constexpr std::uint32_t added_folders = 0x400;
constexpr std::uint32_t system32 = 0x800;
constexpr std::uint32_t default_folders = 0x1000; ///< The three before it.
/// What Python passes from 3.8 on.
constexpr std::uint32_t modern_python = default_folders | library_folder;
} // namespace dll_search

/// A call of LoadLibrary or dlopen.
struct LoadRequest {
    std::string name;         ///< A bare name or a full path.
    std::string caller;       ///< The path of the loaded file that calls; the program if empty.
    std::uint32_t search = 0; ///< Of `dll_search`. glibc has no such thing.
};

struct Module {
    std::string path;
    Strings names;      ///< A request for one of these gets this module without a search.
    std::string loader; ///< The path of the module that imports it, if one does.
};

/// What a request does. Unlike the real loader it goes on after a failure, to find them all.
struct Load {
    std::vector<Resolution> steps; ///< The first is the request's own.
    std::vector<Module> modules;   ///< The ones it adds.

    bool succeeds() const;
};

/// A process as its loader sees it: the modules in it, and where it looks for more.
class Process {
public:
    virtual ~Process() = default;

    /// Changes nothing; `keep` does.
    Load try_load(const LoadRequest& request) const;
    void keep(const Load& load);
    /// The load of the program itself.
    const Load& start_up() const { return start_up_; }
    Strings loaded_paths() const;
    Architecture architecture() const { return architecture_; }
    /// Whether the system vouches for what this file imports and exports.
    virtual bool is_trusted(const std::string& /*path*/) const { return false; }
    /// The path of the loaded module with this name, or empty.
    std::string loaded_path(const std::string& name) const;

protected:
    /// `first_folders` are searched before all others, as no real loader does: a bundle takes its
    /// files from them.
    Process(ImageStore& images, std::string program, Strings first_folders);

    /// Loads the program. Separate from the constructor, because it calls the functions below.
    void start();
    /// Where to look for a bare name, in order. `chain` holds the module that asks, the one that
    /// imports that, and so on.
    virtual std::vector<Place> places_for(const std::string& name,
                                          const std::vector<const Module*>& chain,
                                          const LoadRequest& request) const = 0;
    /// Whether the system supplies the name without a file.
    virtual bool is_virtual(const std::string& /*name*/) const { return false; }

    ImageStore& images() const { return *images_; }
    const Host& host() const { return images_->host(); }
    const std::string& program() const { return program_; }

private:
    Resolution resolve(const std::string& name, const std::string& requester,
                       const LoadRequest& request, const Load& pending) const;
    void examine(Resolution& resolution) const;
    Module module_of(const Resolution& resolution, const ImageHeader& header, bool imported) const;
    const Module* find_module(const std::string& name_or_path, const Load& pending) const;

    ImageStore* images_;
    std::string program_;
    Strings first_folders_;
    Architecture architecture_;
    std::vector<Module> modules_;
    Load start_up_;
};

} // namespace cudoctor
