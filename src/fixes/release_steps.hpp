#pragma once

#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Returns steps that install the `wanted` releases and keep the rest of the environment working.
/// A package whose requirement stands in the way changes too. The result is empty if that package
/// is a framework or conda's, or if this is a search.
Fix change_steps(const Snapshot& snapshot, std::vector<Dependency> wanted,
                 ReleaseSearch search = ReleaseSearch::None);

/// Returns steps that replace the framework with such a release, or none if no build of one fits.
Fix framework_release_steps(Snapshot snapshot, const Consumer& framework,
                            const std::string& specifiers);
/// Returns steps that replace the framework with the release that `package` asks for or suits.
Fix framework_steps(const Snapshot& snapshot, const Consumer& framework, const Package& package);

/// Returns steps that remove an add-on which programs can do without, or none for any other
/// package.
Fix removal_steps(const Python& python, const Package& package);

/// Gives the finding these ways to repair it, in this order. Empty ones are skipped.
void offer_ways(Finding& finding, std::vector<Fix> ways);
/// Puts first the ways that change the fewest packages.
void sort_by_size(const Snapshot& snapshot, std::vector<Fix>& ways);

} // namespace cudoctor
