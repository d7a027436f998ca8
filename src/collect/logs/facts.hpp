#pragma once

#include "collect/logs/matcher.hpp"
#include "model/log.hpp"

namespace cudoctor {

/// Records what a match says about the machine. A later statement replaces an earlier one.
void add_facts(const Match& match, LogReading& reading);
/// Derives the facts that depend on the whole log.
void complete_facts(LogReading& reading);

} // namespace cudoctor
