#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

// What a change of packages does to the requirements of the others.

struct BrokenDependency {
    Package asker;
    Dependency dependency;
    /// A package of another name that has the same modules, as onnxruntime-gpu has onnxruntime's.
    std::string substitute;

    Message describe() const;
};

/// The requirements that are met before and not afterwards, of the packages that stay.
std::vector<BrokenDependency> find_newly_broken(const std::vector<Package>& before,
                                                const std::vector<Package>& afterwards);

/// What one or several pip commands name.
struct NamedPackages {
    Strings removed;
    std::vector<Dependency> installed;
    bool reinstalls = false;
    bool resolves = false; ///< pip may install dependencies too.
};
/// An installation into a folder of its own names nothing, and nor do steps for another
/// environment.
NamedPackages packages_named_in(const Fix& steps);

} // namespace cudoctor
