#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "collect/program/load_recorder.hpp"
#include "collect/snapshot.hpp"
#include "model/inspection.hpp"

// Paddle's C++ SDK, and what a program that links it opens by name.
namespace cudoctor {

/// The name under which an SDK's version.txt goes along with its libraries.
constexpr const char* paddle_version_file = "paddle-version.txt";

/// None if the text is no version.txt of Paddle's.
std::optional<BuildFacts> parse_paddle_version(std::string_view text);
/// The version.txt of the SDK that a program has loaded; empty if there is none.
std::string find_paddle_version(const Host& host, const Consumer& native);
/// The loaded files of Paddle's own, the one with the kernels first. None without the SDK.
Strings paddle_libraries_of(const Consumer& native);

/// Does nothing unless the program has loaded the SDK.
void simulate_paddle_inference(Collector& collector, LoadRecorder& recorder,
                               const RunTimeLoads& wanted, Consumer& native);

} // namespace cudoctor
