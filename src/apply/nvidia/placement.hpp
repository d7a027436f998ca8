#pragma once

#include "apply/nvidia/destination.hpp"
#include "apply/transaction/transaction.hpp"

namespace cudoctor {

/// Installs every file and link of the archive, and moves away the remaining files of any other
/// release of the same libraries. Returns the installed files. Throws Failure.
Strings place_archive(Transaction& transaction, const InspectedFile& file,
                      const Destination& destination);

} // namespace cudoctor
