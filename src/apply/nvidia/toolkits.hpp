#pragma once

#include <string>
#include <vector>

#include "model/repair.hpp"
#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// The toolkits that NVIDIA's installer has put in folders of their own, the oldest first.
std::vector<ToolkitChoice> toolkit_choices(const Host& host, const Snapshot& snapshot);
/// Where the toolkit has its shared libraries.
std::string library_folder_of(const Host& host, const Toolkit& toolkit);
/// Puts it and its cuDNN first, and takes the others off.
VariableChanges activation_of(const Host& host, const Snapshot& snapshot,
                              const ToolkitChoice& choice);

/// The frameworks that were built for another CUDA, or load nothing of this toolkit's either way.
std::vector<Message> name_unmoved_frameworks(const Snapshot& before, const Snapshot& after,
                                             const ToolkitChoice& choice);
/// Windows: the dropped entries that the PATH of all users has, ahead of the chosen
/// toolkit and of anything that a user saves.
Strings find_machine_entries(const Host& host, const VariableChanges& changes);

} // namespace cudoctor
