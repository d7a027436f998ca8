#pragma once

#include "model/difference.hpp"

namespace cudoctor {

/// Lists the facts that differ. A path inside the environment or the home folder counts as the
/// same, wherever those lie.
std::vector<ChangedFact> find_changes(const Snapshot& before, const Snapshot& after);
/// Diagnoses both snapshots, and says which change explains each new finding.
SnapshotDifference compare_snapshots(const Snapshot& before, const Snapshot& after);

} // namespace cudoctor
