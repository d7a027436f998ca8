#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

void name_startup_hook(const Snapshot& snapshot, Findings& findings) {
    const Paths paths = snapshot.paths();
    for (auto& finding : findings) {
        const Consumer* const consumer = snapshot.consumer(finding.consumer);
        const Component* const component = component_of(finding.subject);
        if (!snapshot.python || consumer == nullptr || component == nullptr) {
            continue;
        }
        const StartupHook& hook = snapshot.python->hook;
        const auto is_supplied = [&](const LibraryUse* use) {
            return use->chosen() != nullptr &&
                   (paths.is_among(paths.parent(file_of(use).path), hook.folders) ||
                    std::ranges::count(hook.preloads, file_of(use).path,
                                       &StartupHook::Setting::value) > 0);
        };
        const LibraryUses uses = uses_of(*consumer, *component);
        if (const auto* const use = find_first(uses, is_supplied)) {
            finding.evidence.push_back(
                because(Message("repair.hook-supplies").with("path", file_of(*use).path)));
        }
    }
}

} // namespace cudoctor
