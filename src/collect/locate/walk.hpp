#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/environments.hpp"
#include "os/host.hpp"

namespace cudoctor {

struct WalkRoot {
    std::string folder;
    int depth = 0; ///< An environment is found if it is at most this many levels below the folder.
};

/// This callback receives a folder that a search has reached.
using SearchProgress = std::function<void(const std::string&)>;

/// Finds the environments that no manager lists, the shallowest first. docs/reference/limits.md has
/// its limits.
Discovery walk_for_environments(const Host& host, const std::vector<WalkRoot>& roots,
                                const SearchProgress& progress = {});

} // namespace cudoctor
