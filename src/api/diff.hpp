#pragma once

#include "api/target.hpp"
#include "model/difference.hpp"

namespace cudoctor::api {

/// Compares two targets, each a saved report or something on this machine.
Result<SnapshotDifference> diff(const Session& session, const Target& before, const Target& after);

} // namespace cudoctor::api
