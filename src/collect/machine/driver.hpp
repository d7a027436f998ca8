#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "collect/collector.hpp"

namespace cudoctor {

/// Asks the driver once for all the environments that would get the same answer from it.
class DriverAnswers {
public:
    /// Fills in the adapters, the driver and the GPUs. `time_limit` is for each child process, and
    /// zero stands for the default.
    void fill(Collector& collector, std::chrono::seconds time_limit, Machine& machine);

private:
    std::mutex mutex_; ///< Several environments are checked at once.
    std::map<Strings, Machine> known_;
};

} // namespace cudoctor
