#pragma once

#include "base/message.hpp"
#include "collect/files/one_file.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Each item is a file, a folder, or the name or URL of a file that is not on this machine.
Result<Inspection> inspect_items(const Host& host, const Strings& items, const Progress& progress);
/// Each item is a pip cache folder. Without items, the cache that pip uses is inspected.
Result<Inspection> inspect_pip_caches(const Host& host, const Strings& items,
                                      const Progress& progress);

} // namespace cudoctor
