#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/message.hpp"
#include "tables/builds.hpp"

namespace cudoctor {

/// Tells which known builds cannot share an environment. It remembers its answers, because one
/// search asks the same questions thousands of times.
class Clashes {
public:
    /// Returns why the two cannot share an environment, if they cannot.
    std::optional<Message> find(const Build& one, const Build& other);
    bool exists(const Build* one, const Build* other);

private:
    const std::vector<Dependency>& demands(const Build& build);
    bool overlap(const Dependency& one, const Dependency& other);

    std::map<const Build*, std::vector<Dependency>> demands_;
    std::map<std::pair<std::string, std::string>, bool> overlaps_;
    std::map<std::pair<const Build*, const Build*>, bool> pairs_;
};

/// Returns the ranges of NVIDIA's wheels that a build needs and does not bring, if wheels serve it.
std::vector<Dependency> wheels_needed_by(const Build& build);

} // namespace cudoctor
