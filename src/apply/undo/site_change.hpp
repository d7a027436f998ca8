#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "apply/transaction/journal.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// What all the batches of a change did to one path.
struct FileHistory {
    std::string path;
    std::string backup; ///< The path of the backup of what was there first; empty if nothing was.
    Strings digests;    ///< What each batch put there.
};
/// The keys are `Paths::key` of the paths.
using FileHistories = std::map<std::string, FileHistory>;
FileHistories histories_of(const RepairContext& context, const std::vector<Batch>& batches);

/// What a change did to the packages of one site folder, and what has happened to them since. It is
/// read from the change's files, so it is known for journals of every version.
struct SiteChange {
    std::string site;
    std::vector<Package> removed; ///< The releases that `undo` brings back.
    std::vector<Package> added;   ///< The releases that `undo` takes away.
    /// The keys of the files that those releases list.
    std::set<std::string> package_files;

    bool made_anew = false;
    /// Releases that were installed since, and lie where a removed or added one lay.
    std::vector<Package> rivals;
    /// Added releases that replaced an older one, and that the user has uninstalled.
    std::vector<Package> uninstalled;
    /// Removed releases of which a file is neither in the backup nor on the disk.
    std::vector<Package> incomplete;
    /// What packages that were installed since require, and would lack after `undo`.
    std::vector<Message> broken_dependencies;
    /// The keys of the change's new files that packages installed since have too. They stay.
    std::set<std::string> shared_files;
};

/// `finished` says that every step of the batches is known to have been taken. Throws Failure.
SiteChange read_site_change(const RepairContext& context, const std::string& site,
                            const std::vector<Batch>& batches, const FileHistories& files,
                            bool finished);

} // namespace cudoctor
