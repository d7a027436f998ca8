#pragma once

#include <string>

#include "os/host.hpp"

namespace cudoctor {

/// Returns CUDOCTOR_HOME, or else a per-user folder, or else "". See docs/reference/undo.md.
std::string state_folder(const Host& host);
/// Returns the folders of the changes that `undo` knows, the oldest first.
Strings journal_folders(const Host& host);
/// Returns the number of the change that has begun but not ended, or an empty string.
std::string find_unfinished_change(const Host& host);

} // namespace cudoctor
