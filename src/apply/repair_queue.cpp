#include "apply/repair_queue.hpp"

#include <algorithm>

#include "apply/packages/packages.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

Strings requests_of(const Repair& repair) {
    Strings requests;
    for (const InstallPackages* install : actions_of<InstallPackages>(repair.steps)) {
        append(requests, install->packages);
    }
    return requests;
}

} // namespace

bool changes_only_releases(const Repair& repair) {
    return is_release_mismatch(repair.finding.code);
}

std::vector<Repair> RepairQueue::next(const Snapshot& snapshot, const Findings& findings) const {
    std::vector<Repair> repairs;
    for (const auto& finding : findings) {
        if (auto ways = untried(snapshot, finding); !ways.empty()) {
            repairs.push_back(std::move(ways.front()));
        }
    }
    std::ranges::stable_sort(repairs, std::greater(), [&](const Repair& repair) {
        const bool is_begun = !tried_.empty() && tried_.back().finding.id() == repair.finding.id();
        return std::tuple(repair.finding.code == Code::ArchiveCorrupt, is_begun,
                          packages_named_in(repair.steps).removed.size());
    });
    return repairs;
}

std::vector<Repair> RepairQueue::untried(const Snapshot& snapshot, const Finding& finding) const {
    std::vector<Repair> repairs = repairs_for(*context_, snapshot, finding);
    std::erase_if(repairs, [&](const Repair& repair) {
        return was_tried(repair) ||
               (skips_optional_ && std::ranges::all_of(repair.steps, &FixStep::optional));
    });
    return repairs;
}

/// Other repairs change what a way removes and what constrains it, but it is still the same way.
bool RepairQueue::was_tried(const Repair& repair) const {
    const Strings requests = changes_only_releases(repair) ? requests_of(repair) : Strings();
    return std::ranges::any_of(tried_, [&](const Repair& earlier) {
        return earlier.steps == repair.steps ||
               (!requests.empty() && earlier.finding.id() == repair.finding.id() &&
                requests == requests_of(earlier));
    });
}

} // namespace cudoctor
