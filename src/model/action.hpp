#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "model/machine.hpp"

// An action is data. The line that a person may type and what the executor does both derive from
// it.
namespace cudoctor {

/// Only a person can take this step, so `fix` leaves the whole way to them.
struct Manual {
    Strings command;
    /// True if pip meets other packages after this step than the environment has today.
    bool changes_environment = false;
    bool operator==(const Manual& other) const = default;
};

/// This step matters only to a person who types the others.
struct Hint {
    Strings command;
    bool in_plan = true; ///< True if the plan of `fix` shows it too.
    bool operator==(const Hint& other) const = default;
};

/// The pip or uv of one environment.
struct PackageTool {
    std::string python;
    bool is_uv = false;
    bool breaks_system_packages = false;
    bool operator==(const PackageTool& other) const = default;
};

struct InstallPackages {
    Strings packages; ///< Each is a line of PEP 508.
    Strings index_options;
    std::string target; ///< The packages replace this folder, if they are to stay out of the site.
    bool reinstall = false;
    bool with_dependencies = true;
    bool from_mirror = false; ///< True if --mirror applies. Its address may hold a password.
    PackageTool tool;

    /// Returns what follows `pip install`.
    Strings arguments() const;
    bool operator==(const InstallPackages& other) const = default;
};

struct RemovePackages {
    Strings packages;
    PackageTool tool;
    bool operator==(const RemovePackages& other) const = default;
};

/// This installs one of NVIDIA's archives, which its manifests have yet to name.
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

// The remaining actions occur only in plans, and have no line to type.

/// A change to a variable such as PATH, which gives the same however often it is made.
struct ListChange {
    std::string name;
    Strings front;
    Strings dropped;
    bool operator==(const ListChange& other) const = default;
};

/// These changes last, in the user's settings or in the environment's start-up hook.
struct VariableChanges {
    std::vector<ListChange> lists;
    std::vector<std::pair<std::string, std::string>> set;
    Strings unset;

    bool empty() const { return lists.empty() && set.empty() && unset.empty(); }
    bool operator==(const VariableChanges& other) const = default;
};

/// This moves a file into the backups.
struct SetAside {
    std::string path;
    bool operator==(const SetAside& other) const = default;
};

/// This has the start-up hook load the right copy before a wrong one that is not the target's own.
struct BypassCopy {
    std::string path;
    bool operator==(const BypassCopy& other) const = default;
};

struct Destination {
    std::string folder;
    std::optional<Toolkit> toolkit; ///< With a toolkit, each file goes where that has its kind.
    bool operator==(const Destination& other) const = default;
};

struct RemoteFile {
    std::string url;
    std::string sha256;
    std::uint64_t size = 0;
    bool operator==(const RemoteFile& other) const = default;
};

struct DownloadArchive {
    RemoteFile file;
    Destination destination;
    bool operator==(const DownloadArchive& other) const = default;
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

using Action = std::variant<Manual, Hint, InstallPackages, RemovePackages, InstallComponent,
                            MakeLink, ChangeVariable, RenameFile, VariableChanges, SetAside,
                            BypassCopy, DownloadArchive, UnpackArchive, InstallWheel>;

/// Returns the program and the arguments that do the same, if a program can.
Strings command_of(const Action& action);

} // namespace cudoctor
