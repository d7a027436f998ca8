#include "api/diff.hpp"

#include <algorithm>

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
    // A hidden name equals only another hidden name, and hiding it twice does no harm.
    const bool may_hide_names = std::ranges::any_of(
        sides, [](const SavedReport& side) { return side.is_redacted.value_or(true); });
    for (auto& side : sides) {
        if (may_hide_names && !side.is_redacted.value_or(false)) {
            side.snapshot = redacted_here(*session.host, side.snapshot);
        }
    }
    return compare_snapshots(sides.front().snapshot, sides.back().snapshot);
}

} // namespace cudoctor::api
