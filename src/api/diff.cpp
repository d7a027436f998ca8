#include "api/diff.hpp"

#include "api/report.hpp"
#include "rules/difference/difference.hpp"

namespace cudoctor::api {

Result<SnapshotDifference> diff(const Session& session, const Target& before, const Target& after) {
    std::vector<SavedReport> sides;
    for (const Target* target : {&before, &after}) {
        auto side = open_target(session, *target);
        if (!side) {
            return side.error();
        }
        if (!side->environments.empty()) {
            return Message("diff.many-environments").with("path", target->collect.target);
        }
        sides.push_back(std::move(*side));
    }
    // A hidden name equals only another hidden name.
    if (sides.front().is_redacted != sides.back().is_redacted) {
        Snapshot& open = (sides.front().is_redacted ? sides.back() : sides.front()).snapshot;
        open = redacted_here(*session.host, open);
    }
    return compare_snapshots(sides.front().snapshot, sides.back().snapshot);
}

} // namespace cudoctor::api
