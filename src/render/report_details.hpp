#pragma once

#include <vector>

#include "base/message.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct DetailSection {
    Message title;
    Strings lines;
};

/// Returns the details that a maintainer would ask for: the system, its variables and the packages.
std::vector<DetailSection> report_details(const Snapshot& snapshot);

} // namespace cudoctor
