#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "base/message.hpp"
#include "model/inspection.hpp"
#include "os/host.hpp"

namespace cudoctor {

constexpr std::size_t folder_entry_limit = 200000;

/// Returns the files under a folder, sorted and each once, or nothing if the entry limit is passed.
/// It enters only the subfolders that `enter` allows. `unread` receives the subfolders that cannot
/// be listed, and the entries that are neither file nor folder, such as a dead link.
std::optional<Strings> files_under(const Host& host, const std::string& folder,
                                   const std::function<bool(const std::string&)>& enter = {},
                                   Strings* unread = nullptr);
Message too_many_files(const std::string& folder);

/// Returns nothing unless the folder is the top of an unpacked SDK or NVIDIA archive.
std::optional<InspectedFile> inspect_unpacked(const Host& host, const std::string& folder);

} // namespace cudoctor
