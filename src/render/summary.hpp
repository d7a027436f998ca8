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

/// Returns rows for the stack from the GPU up. An optional layer that is absent has no row.
std::vector<SummaryRow> summarise(const Snapshot& snapshot, bool verbose);
/// Returns rows for the parts of the stack that a log reveals.
std::vector<SummaryRow> summarise_log(const LogReading& reading);

} // namespace cudoctor
