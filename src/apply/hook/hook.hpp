#pragma once

#include "apply/transaction/transaction.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

/// What the start-up hook is to do for one consumer.
struct HookChange {
    std::string consumer;
    VariableChanges variables;
    Strings bypassed; ///< These wrong copies stay where they are.
};

/// Has the target's Python do for itself, at each start, what the variables would do. The packages
/// and links of the same repair must be in place. Throws Failure.
void extend_hook(Transaction& transaction, const CollectOptions& target, const HookChange& change);

} // namespace cudoctor
