#pragma once

#include <vector>

#include "base/message.hpp"
#include "model/codes.hpp"
#include "model/log.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct SummaryRow {
    Message label;
    std::vector<Message> lines;
    Layer layer = Layer::Framework;
};

/// The stack from the GPU up. A layer that is absent and optional has no row.
std::vector<SummaryRow> summarise(const Snapshot& snapshot, bool verbose);
/// The same for as much as a log tells.
std::vector<SummaryRow> summarise_log(const LogReading& reading);

} // namespace cudoctor
