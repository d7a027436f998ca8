#pragma once

#include <vector>

#include "base/message.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

struct LabelledRow {
    Message label;
    std::vector<Message> parts;
};

/// Its format, inputs, outputs, operators and weights.
std::vector<LabelledRow> describe_model(const InspectedModel& model);

} // namespace cudoctor
