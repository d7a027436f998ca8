#include "rules/libraries.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "rules/machine_steps.hpp"
#include "rules/phrases.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// Removes and returns the troubles that satisfy `test`.
template <typename Test>
Troubles take_where(Troubles& troubles, Test test) {
    Troubles taken;
    Troubles left;
    for (auto& trouble : troubles) {
        (test(trouble) ? taken : left).push_back(std::move(trouble));
    }
    troubles = std::move(left);
    return taken;
}

/// The folders that would cure the trouble, if a new terminal has them on PATH and this one not.
Strings folders_only_in_saved_path(const Snapshot& snapshot, const Framework& framework,
                                   const Trouble& trouble) {
    if (trouble.finding.code != Code::LibraryMissing || !trouble.use->copies.empty() ||
        !trouble.use->owner.empty() || framework.packaged || framework.needs_toolkit) {
        return {};
    }
    Strings folders = find_fitting_folders(snapshot, framework, *trouble.use);
    std::erase_if(folders, [&](const std::string& folder) {
        return snapshot.paths().is_among(folder, snapshot.system.library_path());
    });
    const bool saved = std::ranges::all_of(folders, [&](const std::string& folder) {
        return snapshot.paths().is_among(folder, snapshot.system.saved_path);
    });
    return saved ? folders : Strings();
}

std::optional<Finding> take_stale_shell(const Snapshot& snapshot, const Framework& framework,
                                        Troubles& troubles) {
    Strings folders;
    Troubles cured = take_where(troubles, [&](const Trouble& trouble) {
        const Strings saved = folders_only_in_saved_path(snapshot, framework, trouble);
        for (const auto& folder : saved) {
            add_once(folders, folder);
        }
        return !saved.empty();
    });
    if (cured.empty()) {
        return std::nullopt;
    }
    FixStep here = prepend_to_library_path(snapshot, folders);
    here.text = Message("fix.update-this-terminal");
    here.alternative = true;
    Finding finding{.code = Code::ShellStale,
                    .severity = Severity::Warning,
                    .subject = "PATH",
                    .message = Message("library.stale-shell"),
                    .evidence = {found(Message("library.saved-only").with("folders", folders))},
                    .fix = {{Message("fix.new-terminal")}, here}};
    for (auto& trouble : cured) {
        hang_under(finding, std::move(trouble.finding));
    }
    return finding;
}

/// What a wrong library lacks goes away when it is replaced.
void hang_under_wrong_copies(const Snapshot& snapshot, Troubles& wrong, Troubles& missing) {
    for (auto& root : wrong) {
        const Component* const component = component_of(root.use->name);
        const bool replaced = root.finding.fix.empty();
        for (auto& lack : take_where(missing, [&](const Trouble& trouble) {
                 return replaced &&
                        component_of(snapshot.paths().name(trouble.use->needed_by)) == component &&
                        !is_driver_library(trouble.use->name);
             })) {
            hang_under(root.finding, std::move(lack.finding));
        }
    }
}

/// Without a GPU the framework never opens these, and runs on the CPU.
void soften_gpu_only(Finding& finding) {
    finding.severity = std::max(finding.severity, Severity::Warning);
    finding.evidence.push_back(because(Message("library.only-with-gpu")));
    std::ranges::for_each(finding.consequences, soften_gpu_only);
}

/// Each finding repeats the fix for all of them, so thousands would fill gigabytes.
void keep_the_gravest(Troubles& troubles) {
    constexpr std::ptrdiff_t shown_limit = 100;
    if (const std::ptrdiff_t rest = std::ssize(troubles) - shown_limit; rest > 0) {
        std::ranges::stable_sort(troubles, {}, [](const Trouble& t) { return t.finding.severity; });
        troubles.erase(troubles.begin() + shown_limit, troubles.end());
        troubles.back().finding.evidence.push_back(
            found(Message("library.more-troubles").with("count", rest)));
    }
}

} // namespace

Findings check_libraries(const Snapshot& snapshot, const Framework& framework) {
    Troubles troubles = find_wrong_libraries(snapshot, framework);
    Troubles missing = find_missing_libraries(snapshot, framework);
    hang_under_wrong_copies(snapshot, troubles, missing);
    append(troubles, std::move(missing));
    append(troubles, find_link_failures(snapshot, framework));
    const bool no_gpu =
        snapshot.gpus.empty() && snapshot.driver.cuda.outcome != ProbeOutcome::NotAsked;
    if (framework.device == Device::Cuda && !snapshot.wants_gpu(framework)) {
        std::erase_if(troubles, [](const Trouble& t) { return t.use->feature != Feature::Import; });
    }
    for (auto& trouble : troubles) {
        if (no_gpu && trouble.use->feature == Feature::Gpu) {
            soften_gpu_only(trouble.finding);
        }
    }
    keep_the_gravest(troubles);

    Findings findings;
    if (auto stale = take_stale_shell(snapshot, framework, troubles)) {
        findings.push_back(std::move(*stale));
    }
    for (auto& trouble :
         take_where(troubles, [](const Trouble& t) { return !t.finding.fix.empty(); })) {
        findings.push_back(std::move(trouble.finding));
    }
    // What only some features need is a download of its own, which the user may do without.
    std::vector<const Component*> essential_components;
    Troubles essential = take_where(troubles, [&](const Trouble& trouble) {
        if (is_essential(trouble.use->feature)) {
            essential_components.push_back(component_of(trouble.use->name));
        }
        return contains(essential_components, component_of(trouble.use->name));
    });
    for (Troubles* group : {&essential, &troubles}) {
        const Fix fix = plan_library_fix(snapshot, framework, *group);
        for (auto& trouble : *group) {
            trouble.finding.fix = fix;
            findings.push_back(std::move(trouble.finding));
        }
    }
    return findings;
}

} // namespace cudoctor
