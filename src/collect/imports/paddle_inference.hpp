#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "collect/program/load_recorder.hpp"
#include "collect/snapshot.hpp"
#include "model/inspection.hpp"

// These functions read Paddle's C++ SDK, and simulate the libraries that it opens by name.
namespace cudoctor {

/// An SDK's version.txt gets this name when it is copied along with the SDK's libraries.
constexpr const char* paddle_version_file = "paddle-version.txt";

/// Returns nothing if the text is not a version.txt of Paddle.
std::optional<BuildFacts> parse_paddle_version(std::string_view text);
/// Returns the path of the version.txt of the SDK that the program has loaded, or an empty string.
std::string find_paddle_version(const Host& host, const Consumer& native);
/// Returns Paddle's loaded libraries, the one with the kernels first, or none without the SDK.
Strings paddle_libraries_of(const Consumer& native);

/// Does nothing unless the program has loaded the SDK.
void simulate_paddle_inference(Collector& collector, LoadRecorder& recorder,
                               const RunTimeLoads& wanted, Consumer& native);

} // namespace cudoctor
