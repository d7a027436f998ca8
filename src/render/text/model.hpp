#pragma once

#include <vector>

#include "base/message.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

struct LabelledRow {
    Message label;
    std::vector<Message> parts;
};

std::vector<LabelledRow> describe_model(const InspectedModel& model);

} // namespace cudoctor
