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

/// Takes the host as it would be after a change, and returns true if the change should be made.
using StagedCheck = std::function<bool(const Host&)>;

struct PackageAttempt {
    bool is_applied = false;
    Strings files;               ///< These files are new.
    std::vector<Package> staged; ///< The check has rejected these packages.
};

/// Runs the steps that install or remove packages, and ignores the others. The environment's pip or
/// uv first installs into a scratch folder. If `check` is empty or accepts the result, one batch
/// moves the old files out and the new files in.
PackageAttempt try_packages(Transaction& transaction, const Python& python, const Fix& steps,
                            const StagedCheck& check);

} // namespace cudoctor
