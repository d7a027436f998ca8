#pragma once

#include "model/snapshot.hpp"

namespace cudoctor {

/// Keeps the snapshot's files, and gives it the GPUs, the driver and the processor of `other`.
void assume_machine(Snapshot& snapshot, const Machine& other);

} // namespace cudoctor
