#pragma once

#include <string_view>

#include "base/text.hpp"

// `--deep` runs cudoctor itself as these child processes. collect/probe.hpp describes their output.
namespace cudoctor {

/// `cudoctor --probe-kernel DRIVER_LIBRARY GPU_NUMBER` runs scripts/deep/squares.ptx on that GPU.
constexpr std::string_view kernel_probe_flag = "--probe-kernel";
[[noreturn]] void run_kernel_probe(const std::string& driver_library, int gpu_number);

/// `cudoctor --probe-library PATH...` loads each library, and asks the last one for its version.
constexpr std::string_view library_probe_flag = "--probe-library";
[[noreturn]] void run_library_probe(const Strings& paths);

} // namespace cudoctor
