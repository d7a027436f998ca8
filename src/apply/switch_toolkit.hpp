#pragma once

#include <optional>
#include <string>

#include "apply/context.hpp"
#include "collect/snapshot.hpp"
#include "model/repair.hpp"

namespace cudoctor {

struct UseRequest {
    std::optional<std::string> version; ///< Without a version, `use` only lists the toolkits.
    bool save = false;                  ///< Without --save, `use` only says what to set.
};

/// Plans the `use` command. Throws Failure.
Proposal propose_use(const RepairContext& context, const CollectOptions& target,
                     const UseRequest& request, RepairReport& report);

} // namespace cudoctor
