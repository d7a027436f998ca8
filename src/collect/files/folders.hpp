#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "model/inspection.hpp"
#include "os/host.hpp"

namespace cudoctor {

constexpr std::size_t folder_entry_limit = 200000;

/// The files under a folder, sorted, and each once however many links lead to it. It enters only
/// the subfolders that `enter` allows. None beyond the limit. `unread` gets the subfolders that
/// cannot be listed, and the entries that are neither file nor folder, such as a dead link.
std::optional<Strings> files_under(const Host& host, const std::string& folder,
                                   const std::function<bool(const std::string&)>& enter = {},
                                   Strings* unread = nullptr);

/// None unless the folder is the top of an unpacked SDK, or of an archive of NVIDIA's.
std::optional<InspectedFile> inspect_unpacked(const Host& host, const std::string& folder);

} // namespace cudoctor
