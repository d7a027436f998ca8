#pragma once

#include <string>
#include <vector>

#include "model/repair.hpp"
#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Returns the toolkits that NVIDIA's installer put in their own folders, oldest first.
std::vector<ToolkitChoice> toolkit_choices(const Host& host, const Snapshot& snapshot);
std::string library_folder_of(const Host& host, const Toolkit& toolkit);
/// Returns changes that put this toolkit and its cuDNN first on the paths, and remove the others.
VariableChanges activation_of(const Host& host, const Snapshot& snapshot,
                              const ToolkitChoice& choice);

} // namespace cudoctor
