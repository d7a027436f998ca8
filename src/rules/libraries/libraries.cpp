#include "rules/libraries/libraries.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

template <typename Test>
LibraryFaults take_where(LibraryFaults& faults, Test test) {
    LibraryFaults taken;
    LibraryFaults left;
    for (auto& fault : faults) {
        (test(fault) ? taken : left).push_back(std::move(fault));
    }
    faults = std::move(left);
    return taken;
}

/// Returns the folders that would repair the fault, if only a new terminal has them on PATH.
Strings folders_only_in_saved_path(const Snapshot& snapshot, const Consumer& consumer,
                                   const LibraryFault& fault) {
    if (fault.finding.code != Code::LibraryMissing || !fault.use->copies.empty() ||
        !fault.use->owner.empty() || consumer.is_store_app || consumer.needs_toolkit) {
        return {};
    }
    Strings folders = find_fitting_folders(snapshot, consumer, *fault.use);
    std::erase_if(folders, [&](const std::string& folder) {
        return snapshot.paths().is_among(folder, snapshot.system.library_path());
    });
    const bool saved = std::ranges::all_of(folders, [&](const std::string& folder) {
        return snapshot.paths().is_among(folder, snapshot.system.saved_path);
    });
    return saved ? folders : Strings();
}

std::optional<Finding> take_stale_shell(const Snapshot& snapshot, const Consumer& consumer,
                                        LibraryFaults& faults) {
    Strings folders;
    LibraryFaults repaired = take_where(faults, [&](const LibraryFault& fault) {
        const Strings saved = folders_only_in_saved_path(snapshot, consumer, fault);
        for (const auto& folder : saved) {
            add_once(folders, folder);
        }
        return !saved.empty();
    });
    if (repaired.empty()) {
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
    for (auto& fault : repaired) {
        add_consequence(finding, std::move(fault.finding));
    }
    return finding;
}

/// Makes a wrong library's missing dependencies its consequences, since replacing it repairs them.
void hang_under_wrong_copies(const Snapshot& snapshot, LibraryFaults& wrong,
                             LibraryFaults& missing) {
    for (auto& root : wrong) {
        const Component* const component = component_of(root.use->name);
        const bool replaced = root.finding.fix.empty();
        for (auto& lack : take_where(missing, [&](const LibraryFault& fault) {
                 return replaced &&
                        component_of(snapshot.paths().name(fault.use->needed_by)) == component &&
                        !is_driver_library(fault.use->name);
             })) {
            add_consequence(root.finding, std::move(lack.finding));
        }
    }
}

/// Without a GPU, the framework never opens its GPU libraries and runs on the CPU.
void soften_gpu_only(Finding& finding) {
    finding.severity = std::max(finding.severity, Severity::Warning);
    finding.evidence.push_back(because(Message("library.only-with-gpu")));
    std::ranges::for_each(finding.consequences, soften_gpu_only);
}

/// Windows has an old onnxruntime.dll of its own, which is found before any copy on PATH. Only a
/// program that was written for that one works with it.
void add_windows_namesakes(const Snapshot& snapshot, const Consumer& consumer, Findings& findings) {
    const Paths paths = snapshot.paths();
    for (const auto& use : consumer.libraries) {
        if (snapshot.system.os != Os::Windows || use.by_name || use.chosen() == nullptr ||
            use.chosen()->rule != SearchRule::SystemFolder || !has_namesake_in_windows(use.name)) {
            continue;
        }
        Finding finding{.code = Code::LibraryMissing,
                        .severity = Severity::Warning,
                        .subject = use.name,
                        .message = Message("library.windows-namesake").with("name", use.name),
                        .fix = {{Message("fix.supply-by-hand")
                                     .with("name", use.name)
                                     .with("folder", paths.parent(use.needed_by))}}};
        for (const auto& copy : use.copies) {
            finding.evidence.push_back(describe_copy(copy, paths));
        }
        findings.push_back(std::move(finding));
    }
}

/// Limits the faults, because each repeats the fix for all, and thousands would fill gigabytes.
void keep_the_gravest(LibraryFaults& faults) {
    constexpr std::ptrdiff_t shown_limit = 100;
    if (const std::ptrdiff_t rest = std::ssize(faults) - shown_limit; rest > 0) {
        std::ranges::stable_sort(faults, {},
                                 [](const LibraryFault& t) { return t.finding.severity; });
        faults.erase(faults.begin() + shown_limit, faults.end());
        faults.back().finding.evidence.push_back(
            found(Message("library.more-troubles").with("count", rest)));
    }
}

} // namespace

Findings check_libraries(const Snapshot& snapshot, const Consumer& consumer) {
    LibraryFaults faults = find_wrong_libraries(snapshot, consumer);
    LibraryFaults missing = find_missing_libraries(snapshot, consumer);
    hang_under_wrong_copies(snapshot, faults, missing);
    append(faults, std::move(missing));
    append(faults, find_link_failures(snapshot, consumer));
    const bool no_gpu =
        snapshot.gpus.empty() && snapshot.driver.cuda.outcome != ProbeOutcome::NotAsked;
    if (consumer.device == Device::Cuda && !snapshot.wants_gpu(consumer)) {
        std::erase_if(faults,
                      [](const LibraryFault& t) { return t.use->feature != Feature::Import; });
    }
    for (auto& fault : faults) {
        if (no_gpu && fault.use->feature == Feature::Gpu) {
            soften_gpu_only(fault.finding);
        }
    }
    keep_the_gravest(faults);

    Findings findings;
    add_windows_namesakes(snapshot, consumer, findings);
    add(findings, take_stale_shell(snapshot, consumer, faults));
    for (auto& fault :
         take_where(faults, [](const LibraryFault& t) { return !t.finding.fix.empty(); })) {
        findings.push_back(std::move(fault.finding));
    }
    // Libraries for optional features get a separate fix, so that the user can skip the download.
    std::vector<const Component*> essential_components;
    for (const auto& fault : faults) {
        if (is_essential(fault.use->feature)) {
            essential_components.push_back(component_of(fault.use->name));
        }
    }
    LibraryFaults essential = take_where(faults, [&](const LibraryFault& fault) {
        return contains(essential_components, component_of(fault.use->name));
    });
    const Fix essential_fix = plan_library_fix(snapshot, consumer, essential);
    Fix optional_fix = plan_library_fix(snapshot, consumer, faults);
    const bool is_apart = optional_fix != essential_fix; // One extra of a package may bring both.
    for (auto& step : optional_fix) {
        step.optional = is_apart;
    }
    for (LibraryFaults* group : {&essential, &faults}) {
        for (auto& fault : *group) {
            fault.finding.fix = group == &essential ? essential_fix : optional_fix;
            findings.push_back(std::move(fault.finding));
        }
    }
    return findings;
}

} // namespace cudoctor
