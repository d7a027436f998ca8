#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/message.hpp"
#include "tables/builds.hpp"

namespace cudoctor {

/// Finds builds that cannot share an environment. It caches its answers, because one search asks
/// the same questions thousands of times.
class Clashes {
public:
    /// Returns why the two builds cannot share an environment, or nothing if they can.
    std::optional<Message> find(const Build& one, const Build& other);
    bool exists(const Build* one, const Build* other);

private:
    const std::vector<Dependency>& demands(const Build& build);
    bool overlap(const Dependency& one, const Dependency& other);

    std::map<const Build*, std::vector<Dependency>> demands_;
    std::map<std::pair<std::string, std::string>, bool> overlaps_;
    std::map<std::pair<const Build*, const Build*>, bool> pairs_;
};

/// Returns the NVIDIA wheels that a build needs but does not install, unless it needs a toolkit.
std::vector<Dependency> wheels_needed_by(const Build& build);

} // namespace cudoctor
