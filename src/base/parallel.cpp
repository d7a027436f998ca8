#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace cudoctor {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    constexpr std::size_t thread_limit = 4;
    constexpr std::size_t items_per_thread = 4;
    static const std::size_t cores = std::thread::hardware_concurrency();
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            work(index);
        }
    };
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min({cores, thread_limit, count / items_per_thread})) {
        // The work is deferred if the system cannot start a thread.
        others.push_back(std::async(std::launch::async | std::launch::deferred, drain));
    }
    drain();
    for (auto& other : others) {
        other.get();
    }
}

} // namespace cudoctor
