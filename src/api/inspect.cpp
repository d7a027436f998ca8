#include "api/inspect.hpp"

#include "collect/files/anchor_links.hpp"
#include "collect/files/inspect.hpp"
#include "rules/files/rules.hpp"

namespace cudoctor::api {

Result<InspectResult> inspect(const Session& session, const InspectRequest& request) {
    const MachineFlags& flags = request.machine;
    auto snapshot = machine_to_fit(session, request.target, flags);
    if (!snapshot) {
        return snapshot.error();
    }
    auto inspection = request.pip_cache
                          ? inspect_pip_caches(*session.host, request.items, session.progress)
                          : inspect_items(*session.host, request.items, session.progress);
    if (!inspection) {
        return inspection.error();
    }
    // A saved report names files of another machine.
    if (require_live(*session.host, request.target.collect, "inspect")) {
        link_with_anchors(*session.host, *snapshot, *inspection);
    }
    const bool gpus_known = flags.gpu || !flags.os || !request.target.collect.target.empty();
    const bool lacks_gpu = gpus_known && snapshot->gpus.empty() && !flags.driver;
    InspectResult result{std::move(*inspection), {std::move(*snapshot), lacks_gpu}};
    result.assessment = assess(result.inspection, result.machine);
    return result;
}

} // namespace cudoctor::api
