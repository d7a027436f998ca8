#pragma once

#include "base/message.hpp"
#include "collect/files/one_file.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Each item is a file, a folder, or the name or URL of a file that is not here.
Result<Inspection> inspect_items(const Host& host, const Strings& items, const Progress& progress);
/// Each item is a cache of pip's. With none, it is the one that pip uses.
Result<Inspection> inspect_pip_caches(const Host& host, const Strings& items,
                                      const Progress& progress);

} // namespace cudoctor
