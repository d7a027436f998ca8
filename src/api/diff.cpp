#include "api/diff.hpp"

#include "api/report.hpp"
#include "rules/difference/difference.hpp"

namespace cudoctor::api {

Result<SnapshotDifference> diff(const Session& session, const Target& before, const Target& after) {
    std::vector<Snapshot> sides;
    for (const Target* target : {&before, &after}) {
        if (const auto many = read_environments(*session.host, target->collect.target);
            many && !many->empty()) {
            return Message("diff.many-environments").with("path", target->collect.target);
        }
        auto snapshot = look_at(session, *target);
        if (!snapshot) {
            return snapshot.error();
        }
        sides.push_back(std::move(*snapshot));
    }
    const auto is_redacted = [&](const Target& target, const Snapshot& snapshot) {
        return names_report(target.collect.target) && looks_redacted(snapshot);
    };
    const bool first = is_redacted(before, sides.front());
    const bool second = is_redacted(after, sides.back());
    if (first == second) {
        return compare_snapshots(sides.front(), sides.back());
    }
    // A hidden name equals only another hidden name.
    const Snapshot hidden = redacted_here(*session.host, first ? sides.back() : sides.front());
    return first ? compare_snapshots(sides.front(), hidden)
                 : compare_snapshots(hidden, sides.back());
}

} // namespace cudoctor::api
