#pragma once

#include <string>
#include <vector>

#include "base/message.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

// What a change of packages does to the requirements of the others.

struct BrokenRequirement {
    Package asker;
    Requirement requirement;
    /// A package of another name that has the same modules, as onnxruntime-gpu has onnxruntime's.
    std::string substitute;

    Message describe() const;
};

/// The requirements that are met before and not afterwards, of the packages that stay.
std::vector<BrokenRequirement> find_newly_broken(const std::vector<Package>& before,
                                                 const std::vector<Package>& afterwards);

/// What one or several pip commands name.
struct NamedPackages {
    Strings removed;
    std::vector<Requirement> installed;
    bool reinstalls = false;
    bool resolves = false; ///< pip may install dependencies too.

    /// Takes the arguments of one `pip install`. With --target it changes no installed package.
    void add_install(const Strings& arguments);
};

} // namespace cudoctor
