#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/snapshot.hpp"

namespace cudoctor {

/// Says whether a part that runs only through its PTX is slow, works as designed, or refuses.
enum class PtxUse : std::uint8_t { Slow, Meant, Refused };

/// A part must support the GPU. It is the build's own kernels, or a library that the build needs.
struct GpuPart {
    Version oldest; ///< `oldest` and `newest` are compute capabilities. Either may be unknown.
    Version newest;
    GpuCode code;
    PtxUse ptx = PtxUse::Slow;
    bool from_table = false; ///< A table lists cubins only, so the build may hold PTX too.
    bool decisive = true;    ///< False if a program may work although this part does not fit.
};

/// A program runs on the compute capabilities in this range.
struct GpuRange {
    Version from;
    Version to;       ///< The version is unknown if the range has no upper limit.
    bool ptx = false; ///< True if the driver must compile PTX first.
};

/// Says what a build needs from a machine. The source may be an installation, a file, a name, a
/// table or a manifest. An unknown value rules nothing out.
struct Requirements {
    std::optional<Os> os;
    Architecture architecture = Architecture::Unknown;
    Version glibc;
    bool avx = false;
    bool uses_gpu = false;
    bool imports_driver = false; ///< True if the build cannot start without a driver.
    Version cuda;
    std::vector<GpuPart> parts;
    bool code_unseen = false; ///< True if the kernels were not read, so the CUDA version decides.
    /// A manifest stores these ranges instead of the parts.
    std::optional<std::vector<GpuRange>> ranges;
};

} // namespace cudoctor
