#pragma once

#include <string>

#include "base/paths.hpp"

// A network folder whose server is gone holds whoever looks into it, for a minute or for ever, and
// no system call has a time limit. So other threads look first. What they find holds for the whole
// process. Only the main thread may call these.
namespace cudoctor {

/// Asks the system about a path, and may never return.
using Touch = void (*)(const std::string& path);

/// Those of the absolute `folders` that do not answer within five seconds. All are asked at once,
/// and each only once.
Strings find_silent_folders(const Paths& paths, const Strings& folders, Touch touch);
/// Whether it lies on a mount or share that has been found silent.
bool is_silent(const Paths& paths, const std::string& path);

} // namespace cudoctor
