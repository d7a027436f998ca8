#pragma once

#include <string>
#include <vector>

#include "collect/files/one_file.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Where pip keeps its cache, by its variables, its configuration files or its default.
std::string find_pip_cache(const Host& host);
/// Verifies the wheels and source archives in it. None beyond the limit on a folder's entries.
std::optional<std::vector<InspectedFile>>
inspect_pip_cache(const Host& host, const std::string& folder, const Progress& progress);

} // namespace cudoctor
