#pragma once

#include "apply/packages/packages.hpp"

namespace cudoctor {

/// Runs the steps that install or remove packages, and returns the new files. A step that searches
/// tries older releases until `check` accepts one. Throws UnfitReleases if it accepts nothing.
Strings change_packages(Transaction& transaction, const Python& python, Fix steps,
                        const StagedCheck& check);

} // namespace cudoctor
