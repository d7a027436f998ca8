#pragma once

#include <optional>
#include <string>

#include "model/finding.hpp"
#include "tables/addons.hpp"

namespace cudoctor {

/// Describes the installed or planned package that an add-on must be compiled for.
struct AnchorBuild {
    Version release;
    Version cuda; ///< The version is unknown for a CPU build.
    Version python;
    Os os = Os::Linux;
    bool new_cxx_abi = true;
    PackageTool tool;
};

/// Returns the installation of the makers' own wheel for this build, if one is known to exist. It
/// keeps `installed_version`, which may be empty, where that release has such a wheel.
std::optional<InstallPackages>
makers_wheel(const AddOn& addon, const std::string& installed_version, const AnchorBuild& anchor);

/// Returns manual steps that compile the add-on. `specifiers` may be empty.
Fix compile_steps(const AddOn& addon, const std::string& specifiers, bool replaces,
                  const AnchorBuild& anchor);

/// Returns manual steps that install the makers' wheel, or else compile the add-on.
Fix makers_wheel_steps(const AddOn& addon, const std::string& installed_version,
                       const AnchorBuild& anchor);

/// Does the same for an add-on that is not installed, in a release that `specifiers` allow.
Fix new_addon_steps(const AddOn& addon, const std::string& specifiers, const AnchorBuild& anchor);

} // namespace cudoctor
