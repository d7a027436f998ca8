#pragma once

#include "apply/nvidia/archive.hpp"
#include "apply/nvidia/destination.hpp"
#include "apply/transaction/transaction.hpp"

namespace cudoctor {

/// Puts every file and link of the archive in its place, and moves away what is left of an earlier
/// release with the same names. Returns the files. Throws Failure.
Strings place_archive(Transaction& transaction, const InspectedFile& file, const Archive& archive,
                      const Destination& destination);

} // namespace cudoctor
