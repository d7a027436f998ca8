#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/snapshot.hpp"

namespace cudoctor {

/// What it means for a part that a GPU can run only its PTX.
enum class PtxUse : std::uint8_t { Slow, Meant, Refused };

/// One thing in a build that must suit the GPU: its own kernels, or a library that it needs.
struct GpuPart {
    Version oldest; ///< These are compute capabilities, and either may be unknown.
    Version newest;
    GpuCode code;
    PtxUse ptx = PtxUse::Slow;
    bool from_table = false; ///< A table lists cubins only, so the build may hold PTX too.
    bool decisive = true;    ///< False if a program may work although this part does not fit.
};

/// Compute capabilities on which a program runs.
struct GpuRange {
    Version from;
    Version to;       ///< This is unknown if all later ones do too.
    bool ptx = false; ///< True if the driver must compile PTX first.
};

/// What a build needs of a machine, whether it was read from an install, a file, a name, a table or
/// a manifest. What is unknown rules nothing out.
struct Requirements {
    std::optional<Os> os;
    Architecture architecture = Architecture::Unknown;
    Version glibc;
    bool avx = false;
    bool uses_gpu = false;
    bool imports_driver = false; ///< True if it does not even start without a driver.
    Version cuda;
    std::vector<GpuPart> parts;
    bool code_unseen = false; ///< True if its kernels were not read, so that its CUDA has to tell.
    /// A manifest keeps these in place of the parts.
    std::optional<std::vector<GpuRange>> ranges;
};

} // namespace cudoctor
