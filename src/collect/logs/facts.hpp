#pragma once

#include "collect/logs/matcher.hpp"
#include "model/log.hpp"

namespace cudoctor {

/// Writes down what a match says of the machine. A later statement replaces an earlier one.
void add_facts(const Match& match, LogReading& reading);
/// Draws the conclusions that take all of the facts.
void complete_facts(LogReading& reading);

} // namespace cudoctor
