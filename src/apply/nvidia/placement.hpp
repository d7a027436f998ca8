#pragma once

#include "apply/nvidia/destination.hpp"
#include "apply/transaction/transaction.hpp"

namespace cudoctor {

/// Adds a link such as libcudart.so for each library, since a wheel cannot hold links.
void add_linker_names(const Paths& paths, const Strings& files, Changes& changes);
/// Installs every file and link of the archive, and moves away the remaining files of any other
/// release of the same libraries. Returns the installed files. Throws Failure.
Strings place_archive(Transaction& transaction, const InspectedFile& file,
                      const Destination& destination);

} // namespace cudoctor
