#pragma once

#include <string>
#include <vector>

#include "collect/files/one_file.hpp"
#include "os/host.hpp"

namespace cudoctor {

std::string find_pip_cache(const Host& host);
/// Verifies the cached wheels and source archives. Returns nothing if there are too many entries.
std::optional<std::vector<InspectedFile>>
inspect_pip_cache(const Host& host, const std::string& folder, const Progress& progress);

} // namespace cudoctor
