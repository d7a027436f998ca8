#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

// These types describe packages that are listed, but not installed yet.
namespace cudoctor {

/// A pin is one requirement of a list, whether or not it names an exact version.
struct Pin {
    Dependency dependency;
    Strings extras;
    std::string url;   ///< The package comes from this address or folder, and from no index.
    std::string index; ///< If this is set, the package comes from no other index.
    std::string place; ///< The text reads like "requirements.txt:3".
    bool is_constraint = false;
    bool has_idle_index = false; ///< True if its line has an index option, which pip ignores.
    bool from_conda = false;
    std::string conda_build;
};

enum class PinFormat : std::uint8_t { Requirements, Pyproject, UvLock, CondaEnvironment };

/// The list holds only the pins whose markers hold on the machine.
struct PinList {
    std::string path;
    PinFormat format = PinFormat::Requirements;
    std::vector<Pin> pins;
    bool uses_pypi = true;
    Strings indexes; ///< These are the addresses of further indexes and of pages of links.
    /// True if a package comes from the first index that has it, as with uv. PyPI is the last.
    bool takes_first_index = false;
    Version python; ///< The version is unknown if nothing states it.
    Strings unread; ///< These entries lead to more packages, which cannot be known from here.
};

/// A pick is the build that the installer will take for a pin.
struct Pick {
    Pin pin;
    /// The build is empty if it is not known. Its `local` is set if its version has such a suffix.
    std::optional<Build> build;
    std::string variant;         ///< The text reads like "cu124" or "cpu", and is empty if unknown.
    std::string index;           ///< The address is empty for PyPI.
    bool is_implied = false;     ///< True if only another package of the list asks for it.
    bool is_on_no_index = false; ///< True if none of the list's indexes is known to have it.
    bool is_for_other_system = false;

    std::string version() const {
        return build ? build->version + (build->local.empty() ? "" : "+" + build->local)
                     : pin.dependency.pin();
    }
};

struct PinsDiagnosis {
    PinList list;
    std::vector<Pick> picks; ///< Only the packages that the tables know have a pick.
    Snapshot snapshot;       ///< This stands for the environment once it is installed.
    Findings findings;
};

/// Returns the listed packages of which no build is known.
Strings unjudged_packages(const PinsDiagnosis& pins);

} // namespace cudoctor
