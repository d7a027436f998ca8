#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

/// True if `which` should take the name for a program's, and not for a library's.
bool names_program(const Host& host, const std::string& name);
/// Returns whoever starts the program, with each copy that it can find. That is a framework's build
/// for a program of the toolkit, and a terminal otherwise.
Consumer search_program(Collector& collector, const Snapshot& snapshot, std::string name);

} // namespace cudoctor
