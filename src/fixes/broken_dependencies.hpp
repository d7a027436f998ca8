#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct BrokenDependency {
    Package asker;
    Dependency dependency;
    /// Names another package with the same modules, such as onnxruntime-gpu for onnxruntime.
    std::string substitute;

    Message describe() const;
};

/// Returns the name of an installed package that stands in for the required one, or "".
std::string find_substitute(const std::vector<Package>& packages, const Dependency& dependency);

/// Returns the remaining packages' dependencies that are met before a change but not afterwards.
std::vector<BrokenDependency> find_newly_broken(const std::vector<Package>& before,
                                                const std::vector<Package>& afterwards);

/// The packages that one or more pip commands install or remove.
struct NamedPackages {
    Strings removed;
    std::vector<Dependency> installed;
    bool reinstalls = false;
    bool resolves = false; ///< True if pip may install dependencies too.
};
/// Ignores installations into a separate folder. Returns nothing if a manual step changes the
/// environment, because pip then sees other packages.
NamedPackages packages_named_in(const Fix& steps);

} // namespace cudoctor
