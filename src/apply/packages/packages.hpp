#pragma once

#include <string>
#include <vector>

#include "apply/transaction/transaction.hpp"
#include "fixes/broken_dependencies.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

std::string install_site(const RepairContext& context, const Python& python);
/// Throws Refusal if removing `removed` and installing `added` would replace a conda package or
/// break another package's requirements.
void require_harmless(const RepairContext& context, const Python& python, const Strings& removed,
                      const std::vector<Package>& added);

/// Runs the steps that install or remove packages, and ignores the others. The environment's pip or
/// uv first installs into a scratch folder. Then one batch moves the old files out and the new
/// files in. Returns the new files.
Strings change_packages(Transaction& transaction, const Python& python, const Fix& steps);

} // namespace cudoctor
