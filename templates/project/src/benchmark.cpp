#include "benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <vector>

#include "platform.hpp"

namespace app {
namespace {

/// Takes the nearest rank, so each percentile is a time that was really measured.
double percentile(const std::vector<double>& sorted, std::size_t percent) {
    return sorted.at((sorted.size() * percent + 99) / 100 - 1);
}

} // namespace

void benchmark(const Options& options, int samples, const std::function<void()>& run_once) {
    using Clock = std::chrono::steady_clock;
    for (int run = 0; run < options.warm_up; ++run) {
        run_once();
    }
    std::vector<double> times;
    for (int run = 0; run < options.runs; ++run) {
        const Clock::time_point start = Clock::now();
        run_once();
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / options.runs;
    print_line("benchmark: " + std::to_string(options.runs) + " runs after " +
               std::to_string(options.warm_up) +
               " to warm up, with the copies of inputs and outputs");
    std::ostringstream latency;
    latency << std::fixed << std::setprecision(3) << "latency in ms: min " << times.front();
    for (const std::size_t percent : {50U, 90U, 95U, 99U}) {
        latency << ", p" << percent << ' ' << percentile(times, percent);
    }
    latency << ", max " << times.back() << ", mean " << mean;
    print_line(latency.str());
    std::ostringstream throughput;
    throughput << std::fixed << std::setprecision(1) << "throughput: " << 1000 * samples / mean
               << " samples/s, in batches of " << samples;
    print_line(throughput.str());
}

} // namespace app
