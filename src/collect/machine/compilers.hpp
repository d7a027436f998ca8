#pragma once

#include "collect/collector.hpp"

namespace cudoctor {

std::string nvcc_of(const Host& host, const std::string& toolkit);
/// Returns where PyTorch and Paddle look for a program of the toolkit, in order.
std::vector<Place> toolkit_places(const Host& host, const Snapshot& snapshot,
                                  const std::string& name);
/// Returns where a shell looks for a program, in order.
std::vector<Place> places_on_path(const Host& host, const std::string& name);

/// Describes this nvcc and the C++ compiler that it would call. Needs the snapshot's toolkits.
Compilers describe_compilers(Collector& collector, const Snapshot& snapshot,
                             const std::string& nvcc);
/// Describes the nvcc that a framework's build would run.
Compilers collect_compilers(Collector& collector, const Snapshot& snapshot);

} // namespace cudoctor
