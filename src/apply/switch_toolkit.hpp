#pragma once

#include <optional>
#include <string>

#include "apply/context.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

struct UseRequest {
    std::optional<std::string> version; ///< Without one, the toolkits are only listed.
    bool save = false;                  ///< Without it, the report only says what to set.
};

/// Plans the command `use`. Throws Failure.
Proposal propose_use(const RepairContext& context, const CollectOptions& target,
                     const UseRequest& request, RepairReport& report);

} // namespace cudoctor
