#pragma once

#include <map>
#include <string>
#include <vector>

#include "apply/transaction/files.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

/// An Archive is a verified zip or tar, or an unpacked copy of one. Each function throws Failure.
class Archive {
public:
    /// Refuses an archive with an entry that could escape the destination folder.
    Archive(const RepairContext& context, const InspectedFile& file);

    /// Returns the files and links, with normalised names. A link's target is an entry name too.
    const std::vector<ArchiveEntry>& entries() const { return entries_; }
    /// Unpacks into the empty folder `scratch`. Returns the path of each file, by its entry name.
    std::map<std::string, std::string> unpack(const std::string& scratch) const;

private:
    const RepairContext* context_;
    const InspectedFile* file_;
    std::vector<ArchiveEntry> entries_;
};

} // namespace cudoctor
