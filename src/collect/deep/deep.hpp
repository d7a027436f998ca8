#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

struct DeepOptions {
    std::chrono::seconds time_limit{180};          ///< The limit applies to each step.
    std::function<void(const DeepStep&)> announce; ///< If set, it is called before each step.
};

/// Tests the snapshot's predictions, each step in a child process. This runs the user's packages.
std::vector<DeepStep> run_deep_steps(const Host& host, const Snapshot& snapshot,
                                     const DeepOptions& options);

/// Imports each of these frameworks and packages that is installed, in a child of its own. A
/// framework goes by its id.
std::vector<DeepStep> run_imports(const Host& host, const Snapshot& snapshot, const Strings& names,
                                  const DeepOptions& options);

} // namespace cudoctor
