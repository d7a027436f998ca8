#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Returns the frameworks and packages whose import shows whether a repair of the finding has
/// worked. A framework goes by its id, since a repair may replace its package.
Strings imports_to_test(const Snapshot& snapshot, const Finding& finding);
/// Returns the names as a plan shows them.
Strings titles_of_imports(const Snapshot& snapshot, const Strings& names);

} // namespace cudoctor
