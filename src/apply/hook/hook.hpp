#pragma once

#include "apply/transaction/transaction.hpp"
#include "collect/snapshot.hpp"

namespace cudoctor {

struct HookChange {
    std::string consumer;
    VariableChanges variables;
    Strings bypassed; ///< The hook bypasses these wrong copies, which stay on disk.
};

/// Extends the target Python's start-up hook so that it has the effect of the variables. The
/// packages and links of the same repair must already be in place. Throws Failure.
void extend_hook(Transaction& transaction, const CollectOptions& target, const HookChange& change);

} // namespace cudoctor
