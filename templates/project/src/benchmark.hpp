#pragma once

#include <functional>

#include "options.hpp"

namespace app {

/// Times `run_once`, which handles `samples` samples, and prints the results.
void benchmark(const Options& options, int samples, const std::function<void()>& run_once);

} // namespace app
