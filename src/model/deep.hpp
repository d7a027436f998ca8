#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.hpp"

// These types are the part of a Snapshot that `--deep` adds.
namespace cudoctor {

enum class DeepStepKind : std::uint8_t { Kernel, Library, Import, Convolution };
constexpr auto names_of(DeepStepKind /*tag*/) {
    return enum_names("kernel", "library", "import", "convolution");
}

enum class DeepOutcome : std::uint8_t { Passed, Skipped, Failed, WrongResult, Crashed, TimedOut };
constexpr auto names_of(DeepOutcome /*tag*/) {
    return enum_names("passed", "skipped", "failed", "wrong-result", "crashed", "timed-out");
}

enum class SkipReason : std::uint8_t { NoGpu, CpuBuild, NoImport, NoTest, NotStarted, GpuBusy };
constexpr auto names_of(SkipReason /*tag*/) {
    return enum_names("no-gpu", "cpu-build", "no-import", "no-test", "not-started", "gpu-busy");
}

/// Records that a real process loaded another file or version than the simulation predicted.
struct PredictionMismatch {
    std::string name;
    std::string predicted; ///< This is a path or a version, or empty if nothing was predicted.
    std::string real;
};

/// Records the result of one child process.
struct DeepStep {
    DeepStepKind kind = DeepStepKind::Kernel;
    std::string subject; ///< The subject is a GPU's name, a library's path or a framework's title.
    std::string consumer;
    DeepOutcome outcome = DeepOutcome::Skipped;
    SkipReason skipped_for = SkipReason::NotStarted;
    std::string stage;     ///< This is the last stage that the child began.
    std::string detail;    ///< This is the child's own error message.
    std::int64_t code = 0; ///< This is a call's error, or the child's signal or exit status.
    std::string version;   ///< The library or framework reported this version.
    /// A convolution records its largest difference from the exact result on each device it ran on.
    std::optional<double> cpu_error;
    std::optional<double> gpu_error;
    std::vector<PredictionMismatch> mismatches;

    bool met_busy_gpu() const {
        return outcome == DeepOutcome::Skipped && skipped_for == SkipReason::GpuBusy;
    }
    bool went_wrong() const {
        return outcome != DeepOutcome::Passed && outcome != DeepOutcome::Skipped;
    }
};

} // namespace cudoctor
