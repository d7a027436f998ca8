#pragma once

#include <cstdint>

#include "apply/context.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct DownloadSize {
    std::uint64_t bytes = 0;
    bool complete = true; ///< If false, some part is unknown, so `bytes` is a lower bound.
};

/// Estimates what the steps would download, dependencies included. It reads only listings and
/// metadata, changes nothing, never throws, and gives up after 20 seconds.
DownloadSize measure_download(const RepairContext& context, const Snapshot& snapshot,
                              const Fix& steps);

} // namespace cudoctor
