#pragma once

#include <vector>

#include "apply/repairs.hpp"

namespace cudoctor {

/// True if the packages alone should remove the finding, so that the staged ones can be judged.
bool changes_only_releases(const Repair& repair);

/// Decides which repair `fix` tries next, and remembers those that it has tried.
class RepairQueue {
public:
    explicit RepairQueue(const RepairContext& context) : context_(&context) {}

    /// Returns the first untried repair of each finding. Repairs that remove packages come before
    /// repairs that would only reinstall some of them.
    std::vector<Repair> next(const Snapshot& snapshot, const Findings& findings) const;
    std::vector<Repair> untried(const Snapshot& snapshot, const Finding& finding) const;
    void mark_tried(const Repair& repair) { tried_.push_back(repair); }
    void skip_optional() { skips_optional_ = true; }

private:
    bool was_tried(const Repair& repair) const;

    const RepairContext* context_;
    std::vector<Repair> tried_;
    bool skips_optional_ = false;
};

} // namespace cudoctor
