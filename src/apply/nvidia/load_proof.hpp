#pragma once

#include "apply/context.hpp"
#include "model/repair.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Loads each NVIDIA library in `files` in a child process, which searches the libraries' folders
/// and `folders` first. Each load failure becomes a finding of the given `severity`.
void prove_loading(const RepairContext& context, const Snapshot& snapshot, const Strings& files,
                   Strings folders, Severity severity, RepairReport& report);

} // namespace cudoctor
