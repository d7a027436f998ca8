#pragma once

#include <string>
#include <vector>

#include "apply/transaction/transaction.hpp"
#include "fixes/broken_dependencies.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// The folder into which packages go for this user.
std::string install_site(const RepairContext& context, const Python& python);
/// Throws Refusal if taking the `removed` packages out and putting the `added` ones in would
/// replace a package of conda's, or break what another package requires.
void require_harmless(const RepairContext& context, const Python& python, const Strings& removed,
                      const std::vector<Package>& added);

/// Has the environment's own pip or uv download and unpack everything in a scratch folder. Only
/// then are the old files moved out and the new ones in, as one batch. Returns the new files.
/// It takes the steps that install or remove packages, and passes over the others.
Strings change_packages(Transaction& transaction, const Python& python, const Fix& steps);

} // namespace cudoctor
