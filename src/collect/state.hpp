#pragma once

#include <string>

#include "os/host.hpp"

// Where cudoctor keeps what it stores. docs/undo.md has the layout.
namespace cudoctor {

/// CUDOCTOR_HOME, or else a folder among the user's own; empty if no variable names one.
std::string state_folder(const Host& host);
/// The folders of the changes that `undo` knows, the oldest first.
Strings journal_folders(const Host& host);
/// The number of the one that has begun and not ended; empty if there is none.
std::string find_unfinished_change(const Host& host);

} // namespace cudoctor
