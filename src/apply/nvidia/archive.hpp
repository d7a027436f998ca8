#pragma once

#include <map>
#include <string>
#include <vector>

#include "apply/transaction/files.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

/// A verified zip or tar, or a folder into which one was unpacked. Each function throws Failure.
class Archive {
public:
    /// Refuses one with an entry that could end up outside the folder that it is unpacked into.
    Archive(const RepairContext& context, const InspectedFile& file);

    /// Without the folders. Each name is normal, and so is each link's target: an entry's name.
    const std::vector<ArchiveEntry>& entries() const { return entries_; }
    /// Where each file's content can be copied from, by the entry's name. `scratch` is an empty
    /// folder for them.
    std::map<std::string, std::string> unpack(const std::string& scratch) const;

private:
    const RepairContext* context_;
    const InspectedFile* file_;
    std::vector<ArchiveEntry> entries_;
};

} // namespace cudoctor
