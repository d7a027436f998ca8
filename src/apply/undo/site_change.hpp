#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "apply/transaction/journal.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// A FileHistory records what all the batches of a change did to one path.
struct FileHistory {
    std::string path;
    std::string backup; ///< This is the path of the original file's backup, or "" if it had none.
    Strings digests;    ///< Each batch that touched the path adds the digest of its new content.
};
/// The keys are `Paths::key` of the paths.
using FileHistories = std::map<std::string, FileHistory>;
FileHistories histories_of(const RepairContext& context, const std::vector<Batch>& batches);

/// Describes what a change did to the packages of one site folder, and what happened to them later.
/// It is derived from the change's files, so it works for every journal version.
struct SiteChange {
    std::string site;
    std::vector<Package> removed; ///< `undo` restores these releases.
    std::vector<Package> added;   ///< `undo` uninstalls these releases.
    /// This set holds `Paths::key` of each file of the removed, added and rival releases.
    std::set<std::string> package_files;

    bool made_anew = false;
    /// Rivals were installed after the change, in the place of a removed or added release.
    std::vector<Package> rivals;
    /// These added releases replaced an older one, and the user has since uninstalled them.
    std::vector<Package> uninstalled;
    /// These removed releases have a file that is neither in the backup nor on disk.
    std::vector<Package> incomplete;
    /// Packages installed after the change have these requirements, which `undo` would break.
    std::vector<Message> broken_dependencies;
    /// `undo` keeps these new files (as `Paths::key`), because later packages also list them.
    std::set<std::string> shared_files;
};

/// `finished` is true if every step of the change is known to have run. Throws Failure.
SiteChange read_site_change(const RepairContext& context, const std::string& site,
                            const Batch& first_batch, const FileHistories& files, bool finished);

} // namespace cudoctor
