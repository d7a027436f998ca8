#pragma once

#include "model/finding.hpp"

namespace cudoctor::api {

/// Puts the error of each import that failed for no known cause through the log reader. If that
/// knows the error, its explanation and its fix are added to the finding.
void explain_tracebacks(Findings& findings);

} // namespace cudoctor::api
