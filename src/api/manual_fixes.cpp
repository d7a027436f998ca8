#include "api/manual_fixes.hpp"

#include "apply/repairs.hpp"
#include "base/lists.hpp"
#include "model/environments.hpp"
#include "os/editor.hpp"

namespace cudoctor::api {

void mark_manual_fixes(const Session& session, const Snapshot& snapshot, Findings& findings) {
    const auto editor = make_native_editor();
    const RepairContext context{.host = session.host, .editor = editor.get()};
    for (auto& finding : findings) {
        if (!can_be_fixed(finding) || !repairs_for(context, snapshot, finding).empty()) {
            continue;
        }
        Fix marked;
        for (const bool alternative : {false, true}) {
            append(marked, finding.way(alternative));
            if (finding.is_repairable(alternative)) {
                marked.push_back({Message("summary.by-hand"), Manual(), alternative});
            }
        }
        finding.fix = std::move(marked);
    }
}

} // namespace cudoctor::api
