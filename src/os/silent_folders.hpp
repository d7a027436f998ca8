#pragma once

#include <set>
#include <string>

#include "base/paths.hpp"

// A network folder whose server is gone holds whoever looks into it, for a minute or for ever, and
// no system call has a time limit. So other threads look first.
namespace cudoctor {

/// Asks the system about a path, and may never return.
using Touch = void (*)(const std::string& path);

/// Each host has one of these, so a new host gives a folder that was silent another chance.
class SilentFolders {
public:
    /// Returns those of the absolute `folders` that do not answer within five seconds. All are
    /// asked at once, and each only once.
    Strings find(const Paths& paths, const Strings& folders, Touch touch);
    /// True if the path lies on a mount or share that has been found silent.
    bool holds(const Paths& paths, const std::string& path) const;

private:
    std::set<std::string> asked_;
    Strings roots_;
};

} // namespace cudoctor
