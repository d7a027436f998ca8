#pragma once

#include "model/log.hpp"

namespace cudoctor {

/// The faults that a log shows, each once, root causes first. With the snapshot of the `machine`
/// that it comes from, what the files show takes the place of what the log suggests.
Findings diagnose_log(const LogReading& reading, const Snapshot* machine);

/// What `check`'s rules make of the log's facts, each finding with the lines that they come from.
Findings judge_facts(const LogReading& reading);
/// `facts` sharpen the code and the fix.
Finding judge_symptom(const Symptom& symptom, const Snapshot& facts);
/// For a driver that is too old for an unknown build. It offers none that the GPU cannot get.
Fix older_driver_fix(const Snapshot& facts);

Evidence quoted(const Quote& quote);
/// Unless the finding quotes that place already, or enough others.
void add_quote(Finding& finding, const Evidence& quote);

} // namespace cudoctor
