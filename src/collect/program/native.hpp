#pragma once

#include <string>

#include "base/message.hpp"
#include "base/result.hpp"
#include "collect/collector.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

/// A program, or a library as though it were one, and then the options' `library` by name if that
/// is not empty and not loaded by then.
Result<Consumer> collect_native(Collector& collector, const std::string& path,
                                const CollectOptions& options);

/// `ctypes.CDLL(library)` in an interpreter that has imported nothing.
Consumer collect_ctypes_load(Collector& collector, const Python& python,
                             const std::string& library);

} // namespace cudoctor
