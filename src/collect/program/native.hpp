#pragma once

#include <string>

#include "base/message.hpp"
#include "base/result.hpp"
#include "collect/collector.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

/// Simulates the start of a program, or of a library as if it were one. It then loads
/// `options.library` by name, if that is set and not yet loaded.
Result<Consumer> collect_native(Collector& collector, const std::string& path,
                                const CollectOptions& options);

/// Simulates `ctypes.CDLL(library)` in an interpreter that has imported nothing.
Consumer collect_ctypes_load(Collector& collector, const Python& python,
                             const std::string& library);

} // namespace cudoctor
