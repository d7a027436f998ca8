#pragma once

#include "apply/context.hpp"
#include "model/repair.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Loads each of NVIDIA's libraries among `files` in a child process, which searches their folders
/// and `folders` first. One that fails is a finding of that `severity`.
void prove_loading(const RepairContext& context, const Snapshot& snapshot, const Strings& files,
                   Strings folders, Severity severity, RepairReport& report);

} // namespace cudoctor
