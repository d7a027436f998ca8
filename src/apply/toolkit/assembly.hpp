#pragma once

#include "apply/transaction/transaction.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// The wheels of CUDA 13.0 take about this much when unpacked.
constexpr std::uint64_t unpacked_wheels = 1800 * megabyte;

/// Downloads the parts, merges them in the toolkit's folder, and makes that folder known to `check`
/// and `use`. Throws Failure.
void assemble_toolkit(Transaction& transaction, const Snapshot& snapshot,
                      const AssembleToolkit& action);

} // namespace cudoctor
