#pragma once

#include <string_view>

#include "base/version.hpp"

namespace cudoctor {

/// Says which protobuf runtimes accept a _pb2.py file. See
/// https://protobuf.dev/support/cross-version-runtime-guarantee/.
struct GeneratedCode {
    bool builds_descriptors = false; ///< The compiled runtime refuses such code from 4.21 on.
    Version oldest_runtime;
};

GeneratedCode read_generated_code(std::string_view text);

} // namespace cudoctor
