#pragma once

#include "api/session.hpp"
#include "model/snapshot.hpp"

namespace cudoctor::api {

/// A rule cannot know all that `fix` refuses, such as a variable that only this terminal has. This
/// ends each such fix with a step by hand, so that nothing offers `fix` for it. The snapshot must
/// be of this machine.
void mark_manual_fixes(const Session& session, const Snapshot& snapshot, Findings& findings);

} // namespace cudoctor::api
