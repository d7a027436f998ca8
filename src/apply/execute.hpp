#pragma once

#include <string>
#include <vector>

#include "apply/packages/packages.hpp"
#include "apply/transaction/transaction.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

/// A scope says where a plan's environment variables are stored.
struct VariableScope {
    std::string topic;    ///< The topic labels them among the user's saved variables.
    std::string consumer; ///< If a consumer is set, they go into its start-up hook instead.
};

struct Execution {
    struct Placed {
        Destination destination;
        Strings files;
    };
    std::vector<Placed> placed;
    Strings package_files;
    VariableChanges saved; ///< These variables take effect only in a new terminal.
};

/// Returns all variable changes in the steps, merged into one change per list variable.
VariableChanges variables_of(const Fix& steps);
/// Runs the steps of a plan of `fix`, `install` or `use`. Throws Failure.
Execution execute(Transaction& transaction, const Fix& steps, const Snapshot& snapshot,
                  const CollectOptions& target, const VariableScope& scope = {},
                  const StagedCheck& check = {});

} // namespace cudoctor
