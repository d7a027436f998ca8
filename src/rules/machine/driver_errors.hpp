#pragma once

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// These functions describe a driver that is installed, but hangs, crashes or returns an error.
namespace cudoctor {

/// Losing the GPU is an error, unless the snapshot has consumers and none is a CUDA build.
Severity severity_of_gpu_loss(const Snapshot& snapshot);
std::string cuda_library(const Snapshot& snapshot);
Evidence describe_failure(const Probe& probe);
/// Returns the CUDA driver's error code with its name, if it has one.
std::string name_cuda_error(std::int64_t code);
Finding broken_driver(const Snapshot& snapshot, const Probe& probe);

} // namespace cudoctor
