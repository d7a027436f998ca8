#pragma once

#include "base/message.hpp"
#include "collect/files/one_file.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Each item is a file, a folder, or the name or URL of a file that is not on this machine.
Result<Inspection> inspect_items(const Host& host, const Strings& items, const Progress& progress);
/// Verifies the wheels and source archives in each cache folder, or without items in pip's own.
Result<Inspection> inspect_pip_caches(const Host& host, const Strings& items,
                                      const Progress& progress);

} // namespace cudoctor
