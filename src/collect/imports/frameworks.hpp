#pragma once

#include <map>
#include <memory>
#include <vector>

#include "collect/collector.hpp"
#include "loader/process.hpp"

namespace cudoctor {

struct FrameworkRuns {
    std::vector<Consumer> consumers;
    /// Holds each consumer's process after a run of that consumer alone. The keys are the ids.
    std::map<std::string, std::unique_ptr<Process>> processes;
};

/// Returns every framework in the environment, with what it loads alone and after each other one.
FrameworkRuns run_frameworks(Collector& collector, const Python& python);

/// Infers the consumer's CUDA and cuDNN, if still unknown, from the names that its files import.
void infer_build(Consumer& consumer);

} // namespace cudoctor
