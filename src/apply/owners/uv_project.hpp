#pragma once

#include <string>
#include <vector>

#include "apply/owners/package_difference.hpp"
#include "apply/transaction/transaction.hpp"

namespace cudoctor {

/// Returns the commands that write the difference into the project, with the word `uv` first.
std::vector<Strings> uv_commands(const RepairContext& context, const std::string& project,
                                 const PackageDifference& difference);
/// Runs them, and asks uv what a sync would do. If that would take a part of the repair back, the
/// files stay as they were, and the result is uv's own words.
std::vector<Evidence> update_uv_project(Transaction& transaction, const std::string& project,
                                        const Python& python, const PackageDifference& difference);

} // namespace cudoctor
