#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "loader/image_store.hpp"
#include "loader/trace.hpp"

namespace cudoctor {

/// These flags of LoadLibraryEx have Windows' values. They apply to the dependencies too.
namespace dll_search {
constexpr std::uint32_t altered_path = 0x8;
constexpr std::uint32_t library_folder = 0x100;
constexpr std::uint32_t program_folder = 0x200;
constexpr std::uint32_t added_folders = 0x400;
constexpr std::uint32_t system32 = 0x800;
constexpr std::uint32_t default_folders = 0x1000; ///< This flag implies the three above.
/// Python passes these flags from 3.8 on.
constexpr std::uint32_t modern_python = default_folders | library_folder;
} // namespace dll_search

/// Describes a call of LoadLibrary or dlopen.
struct LoadRequest {
    std::string name;         ///< The name is a bare name or a full path.
    std::string caller;       ///< This is the calling module's path, or empty for the program.
    std::uint32_t search = 0; ///< Holds `dll_search` flags, which glibc ignores.
    /// If set, this gives the path of a library that the search does not find, or "". It stands for
    /// the code with which a Python package opens its libraries beforehand.
    std::function<std::string(const std::string& name)> last_resort;
};

struct Module {
    std::string path;
    Strings names;      ///< A request for one of these names gets this module without a search.
    std::string loader; ///< This is the path of the importing module, if there is one.
};

/// Records a simulated load. Unlike a real load, it continues after a failure to find them all.
struct Load {
    std::vector<Resolution> steps; ///< The first step resolves the requested name.
    std::vector<Module> modules;   ///< The load adds these modules to the process.

    bool succeeds() const;
};

/// Models a process as its loader sees it: the loaded modules, and where to search for more.
class Process {
public:
    virtual ~Process() = default;

    /// Simulates a load without changing the process. `keep` adds the loaded modules.
    Load try_load(const LoadRequest& request) const;
    void keep(const Load& load);
    /// Returns the load of the program itself.
    const Load& start_up() const { return start_up_; }
    Strings loaded_paths() const;
    Architecture architecture() const { return architecture_; }
    /// True if the file belongs to the system, so that its imports and exports are not checked.
    virtual bool is_trusted(const std::string& /*path*/) const { return false; }
    /// Returns the path of the loaded module with this name, or an empty string.
    std::string loaded_path(const std::string& name) const;

protected:
    /// `first_folders` are searched first, unlike in a real loader. A bundle copies from them.
    Process(ImageStore& images, std::string program, Strings first_folders);

    /// Loads the program. The constructor cannot, because loading calls virtual functions.
    void start();
    /// Returns the places to search for a bare name, in order. `chain` holds the requesting module,
    /// the module that imports it, and so on.
    virtual std::vector<Place> places_for(const std::string& name,
                                          const std::vector<const Module*>& chain,
                                          const LoadRequest& request) const = 0;
    /// True if the system provides the name without a file.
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
