#pragma once

#include <string>

#include "base/message.hpp"
#include "model/comparison.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Compares two files or two folders. `raw_type` is the element type of raw files whose extension
/// names no type, and may be empty.
Result<Comparison> compare_outputs(const Host& host, const std::string& a, const std::string& b,
                                   const RequestedTolerance& tolerance,
                                   const std::string& raw_type);

} // namespace cudoctor
