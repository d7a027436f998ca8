#pragma once

#include <string>

#include "base/message.hpp"
#include "model/comparison.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Two files or two folders. `raw_type` is that of the raw files whose ending names none, and may
/// be empty.
Result<Comparison> compare_outputs(const Host& host, const std::string& a, const std::string& b,
                                   const RequestedTolerance& tolerance,
                                   const std::string& raw_type);

} // namespace cudoctor
