#pragma once

#include "model/log.hpp"

namespace cudoctor {

/// Returns each fault in a log once, root causes first. If `machine` is the snapshot of the log's
/// machine, findings from its files replace the guesses from the log.
Findings diagnose_log(const LogReading& reading, const Snapshot* machine);

/// Runs `check`'s rules on the log's facts. Each finding quotes the lines that it is based on.
Findings judge_facts(const LogReading& reading);
/// `facts` make the finding's code and fix more specific.
Finding judge_symptom(const Symptom& symptom, const Snapshot& facts);
/// Returns the fix for a fault of an unknown build. It offers only drivers that support the GPU.
Fix fix_for_any_build(Code code, const Snapshot& facts);

Evidence quoted(const Quote& quote);
/// Does nothing if the finding already quotes that place or has enough quotes.
void add_quote(Finding& finding, const Evidence& quote);

} // namespace cudoctor
