#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/machine.hpp"

// An action is data. Both the command that a user can type and the executor's work derive from it.
namespace cudoctor {

/// Only the user can take this step, so `fix` leaves the whole sequence of steps to the user.
struct Manual {
    Strings command;
    /// True if this step changes which packages a later pip command will find.
    bool changes_environment = false;
    bool operator==(const Manual& other) const = default;
};

/// A hint matters only to a user who types the other steps.
struct Hint {
    Strings command;
    bool in_plan = true; ///< True if the plan of `fix` shows the hint too.
    bool operator==(const Hint& other) const = default;
};

struct PackageTool {
    std::string python;
    bool is_uv = false;
    bool breaks_system_packages = false;
    bool operator==(const PackageTool& other) const = default;
};

/// Says which releases of a package `fix` tries, newest first, until one works.
enum class ReleaseSearch : std::uint8_t {
    None,
    EachRelease,
    Widening, ///< Each try skips twice as many minor releases as the one before.
};

struct InstallPackages {
    Strings packages; ///< Each entry is a PEP 508 requirement.
    Strings index_options;
    std::string target; ///< If set, the packages replace this folder and stay out of the site.
    bool reinstall = false;
    bool with_dependencies = true;
    bool from_mirror = false; ///< True if --mirror applies. Its address may hold a password.
    PackageTool tool;
    ReleaseSearch search = ReleaseSearch::None; ///< The search is for the first of `packages`.
    /// The installer must respect these requirements, but does not install them.
    Strings constraints;

    /// Returns the arguments that follow `pip install`.
    Strings arguments() const;
    bool operator==(const InstallPackages& other) const = default;
};

struct RemovePackages {
    Strings packages;
    PackageTool tool;
    bool operator==(const RemovePackages& other) const = default;
};

/// Installs one of NVIDIA's archives. Its address is looked up later, in NVIDIA's manifests.
struct InstallComponent {
    std::string component;
    Version version;
    Version cuda;
    std::string folder;
    bool operator==(const InstallComponent& other) const = default;
};

struct MakeLink {
    std::string path;
    std::string target;
    bool operator==(const MakeLink& other) const = default;
};

struct ChangeVariable {
    enum class How : std::uint8_t { Set, Unset, Prepend };
    How how = How::Set;
    std::string name;
    std::string value;
    bool is_hint = false; ///< True if it matters only to a user who types the other steps.
    bool operator==(const ChangeVariable& other) const = default;
};
constexpr auto names_of(ChangeVariable::How /*tag*/) {
    return enum_names("set", "unset", "prepend");
}

struct RenameFile {
    std::string from;
    std::string to;
    bool operator==(const RenameFile& other) const = default;
};

// The remaining actions occur only in plans, and have no command that a user could type.

/// Changes a list variable such as PATH. Repeating the change has no further effect.
struct ListChange {
    std::string name;
    Strings front;
    Strings dropped;
    bool operator==(const ListChange& other) const = default;
};

/// These changes persist, in the user's settings or in the environment's start-up hook.
struct VariableChanges {
    std::vector<ListChange> lists;
    std::vector<std::pair<std::string, std::string>> set;
    Strings unset;

    bool empty() const { return lists.empty() && set.empty() && unset.empty(); }
    bool operator==(const VariableChanges& other) const = default;
};

/// Moves a file into the backups.
struct SetAside {
    std::string path;
    bool operator==(const SetAside& other) const = default;
};

/// Makes the start-up hook load the right copy before a wrong copy that the target does not own.
struct BypassCopy {
    std::string path;
    bool operator==(const BypassCopy& other) const = default;
};

struct Destination {
    std::string folder;
    std::optional<Toolkit> toolkit; ///< If a toolkit is set, the files follow its layout.
    bool operator==(const Destination& other) const = default;
};

struct RemoteFile {
    std::string url;
    std::string sha256; ///< The hash is empty if the file's maker publishes none.
    std::uint64_t size = 0;
    bool operator==(const RemoteFile& other) const = default;
};

struct DownloadArchive {
    RemoteFile file;
    Destination destination;
    bool operator==(const DownloadArchive& other) const = default;
};

/// Puts a CUDA toolkit together in a folder of its own, from archives or else from wheels.
struct AssembleToolkit {
    struct Part {
        std::string name;
        RemoteFile file;
        bool operator==(const Part& other) const = default;
    };
    Toolkit toolkit;
    std::vector<Part> archives;
    std::string wheels; ///< pip gets this requirement.
    bool operator==(const AssembleToolkit& other) const = default;
};

struct InspectedFile;

struct UnpackArchive {
    std::shared_ptr<const InspectedFile> file;
    Destination destination;
    bool operator==(const UnpackArchive& other) const = default;
};

struct InstallWheel {
    std::shared_ptr<const InspectedFile> file;
    bool operator==(const InstallWheel& other) const = default;
};

/// Has uv write the packages that a repair has changed into a project's pyproject.toml and lock.
struct UpdateProject {
    std::string folder;
    bool operator==(const UpdateProject& other) const = default;
};

using Action =
    std::variant<Manual, Hint, InstallPackages, RemovePackages, InstallComponent, MakeLink,
                 ChangeVariable, RenameFile, VariableChanges, SetAside, BypassCopy, DownloadArchive,
                 AssembleToolkit, UnpackArchive, InstallWheel, UpdateProject>;

/// Returns the command that performs the action, or an empty list if there is none.
Strings command_of(const Action& action);

} // namespace cudoctor
