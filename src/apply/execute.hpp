#pragma once

#include <string>
#include <vector>

#include "apply/transaction/transaction.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

/// Says where the variables of a plan are kept.
struct VariableScope {
    std::string topic;    ///< This names them among the user's saved variables.
    std::string consumer; ///< If this is set, they go into the start-up hook in place of those.
};

struct Execution {
    struct Placed {
        Destination destination;
        Strings files;
    };
    std::vector<Placed> placed;
    Strings package_files;
    VariableChanges saved; ///< Only a new terminal has these.
};

/// Returns all that the steps do to variables, with one change for each list.
VariableChanges variables_of(const Fix& steps);
/// Takes the steps of a plan of `fix`, `install` or `use`. Throws Failure.
Execution execute(Transaction& transaction, const Fix& steps, const Snapshot& snapshot,
                  const CollectOptions& target, const VariableScope& scope = {});

} // namespace cudoctor
