#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.hpp"

// The part of a Snapshot that `--deep` adds.
namespace cudoctor {

enum class DeepStepKind : std::uint8_t { Kernel, Library, Import, Convolution };
constexpr auto names_of(DeepStepKind /*tag*/) {
    return enum_names("kernel", "library", "import", "convolution");
}

enum class DeepOutcome : std::uint8_t { Passed, Skipped, Failed, WrongResult, Crashed, TimedOut };
constexpr auto names_of(DeepOutcome /*tag*/) {
    return enum_names("passed", "skipped", "failed", "wrong-result", "crashed", "timed-out");
}

enum class SkipReason : std::uint8_t { NoGpu, CpuBuild, NoImport, NoTest, NotStarted };
constexpr auto names_of(SkipReason /*tag*/) {
    return enum_names("no-gpu", "cpu-build", "no-import", "no-test", "not-started");
}

/// What a real process loaded, or a real library said, against what the files had told.
struct PredictionMismatch {
    std::string name;
    std::string predicted; ///< A path or a version; empty for "nothing".
    std::string real;
};

/// One child process, and how it went.
struct DeepStep {
    DeepStepKind kind = DeepStepKind::Kernel;
    std::string subject; ///< A GPU's name, a library's path or a framework's title.
    std::string consumer;
    DeepOutcome outcome = DeepOutcome::Skipped;
    SkipReason skipped_for = SkipReason::NotStarted;
    std::string stage;     ///< The last thing that it began.
    std::string detail;    ///< The child's own words on its failure.
    std::int64_t code = 0; ///< A call's error, or the signal or status that ended the child.
    std::string version;   ///< As the library or framework states it.
    /// Of a convolution: the largest difference from the exact result, if it ran there.
    std::optional<double> cpu_error;
    std::optional<double> gpu_error;
    std::vector<PredictionMismatch> mismatches;

    bool went_wrong() const {
        return outcome != DeepOutcome::Passed && outcome != DeepOutcome::Skipped;
    }
};

} // namespace cudoctor
