// Checks that a program's libraries are all present and have matching versions.
#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/libraries/libraries.hpp"
#include "rules/rules.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

/// The target machine supplies the driver, so it does not matter whether this machine has one.
Findings check_libraries_but_driver(const Snapshot& snapshot) {
    Findings findings = check_libraries(snapshot, snapshot.consumers.front());
    std::erase_if(findings, [](const Finding& finding) {
        return belongs_to_driver(finding.subject) || is_debug_runtime(finding.subject);
    });
    return findings;
}

/// Returns the CUDA major of an NVIDIA library, or 0 if neither its content nor its name shows it.
int cuda_major_of(const LibraryUse& use) {
    const LibraryFile& file = file_of(&use);
    return (file.cuda.known() ? file.cuda
                              : cuda_in_library_name({LibraryName::parse(use.name).stem, file.abi}))
        .major();
}

Finding report_mixed(const Snapshot& snapshot, const LibraryUse& one, const LibraryUse& other,
                     Message message) {
    return {.code = Code::LibraryVersionMismatch,
            .subject = other.name,
            .message = std::move(message),
            .evidence = {describe_copy(*one.chosen(), snapshot.paths()),
                         describe_copy(*other.chosen(), snapshot.paths())},
            .fix = {{Message("bundle.fix-one-set")}}};
}

std::optional<Finding> check_pair(const Snapshot& snapshot, const LibraryUse& one,
                                  const LibraryUse& other) {
    const LibraryFile& first = file_of(&one);
    const LibraryFile& second = file_of(&other);
    const auto differ = [](const Version& a, const Version& b) {
        const auto parts = std::min<std::size_t>({a.size(), b.size(), 3});
        return a.first(parts) != b.first(parts);
    };
    const bool same_stem = LibraryName::parse(one.name).stem == LibraryName::parse(other.name).stem;
    if (component_of(one.name) == component_of(other.name) &&
        (differ(first.version, second.version) || (same_stem && differ(first.abi, second.abi)))) {
        return report_mixed(
            snapshot, one, other,
            Message("library.mixed").with("name", other.name).with("other", one.name));
    }
    const int cuda = cuda_major_of(one);
    const int other_cuda = cuda_major_of(other);
    if (cuda != 0 && other_cuda != 0 && cuda != other_cuda) {
        return report_mixed(snapshot, one, other,
                            Message("bundle.two-cudas")
                                .with("name", one.name)
                                .with("cuda", cuda)
                                .with("other", other.name)
                                .with("other_cuda", other_cuda));
    }
    return std::nullopt;
}

std::optional<Finding> find_mixed_pair(const Snapshot& snapshot) {
    LibraryUses loaded;
    for (const auto& use : snapshot.consumers.front().libraries) {
        if (use.chosen() == nullptr || component_of(use.name) == nullptr) {
            continue;
        }
        for (const LibraryUse* earlier : loaded) {
            if (auto finding = check_pair(snapshot, *earlier, use)) {
                return finding;
            }
        }
        loaded.push_back(&use);
    }
    return std::nullopt;
}

std::optional<Finding> check_debug_runtime(const Consumer& program) {
    const LibraryUse* const use = find_first(program.libraries, [](const LibraryUse& u) {
        return is_debug_runtime(u.name) && !u.by_name;
    });
    if (use == nullptr) {
        return std::nullopt;
    }
    return Finding{
        .code = Code::CrtMismatch,
        .subject = use->name,
        .message = Message("bundle.debug-build").with("name", use->name),
        .evidence = {because(Message("library.imported-by").with("path", use->needed_by))},
        .fix = {{Message("bundle.fix-release")}}};
}

} // namespace

Findings check_closure(const Snapshot& snapshot, bool forced) {
    Findings findings = check_libraries_but_driver(snapshot);
    if (std::ranges::none_of(findings, [](const Finding& f) {
            return f.code == Code::LibraryVersionMismatch && f.severity == Severity::Error;
        })) {
        // A mixed set may work here, but if it fails on a target machine, nobody can debug it.
        Finding* mixed = find_first(findings, [](const Finding& f) {
            return f.message.id() == "library.other-cuda" || f.message.id() == "library.mixed";
        });
        if (auto pair = mixed == nullptr ? find_mixed_pair(snapshot) : std::nullopt) {
            mixed = &findings.emplace_back(std::move(*pair));
        }
        if (mixed != nullptr) {
            mixed->severity = forced ? Severity::Warning : Severity::Error;
            mixed->evidence.push_back(because(Message("bundle.refuses-mixed")));
        }
    }
    for (auto& finding : findings) {
        if (has_namesake_in_windows(finding.subject)) { // A customer's Windows has another release.
            finding.severity = Severity::Error;
        }
        if (finding.code == Code::LibraryMissing || finding.code == Code::VcRuntimeMissing) {
            finding.fix.push_back(
                {.text = Message("bundle.fix-from"), .alternative = !finding.fix.empty()});
        }
    }
    add(findings, check_debug_runtime(snapshot.consumers.front()));
    sort_by_depth(findings);
    return findings;
}

Findings check_deployment_loads(const Deployment& deployment, const Snapshot& snapshot) {
    Findings findings = check_libraries_but_driver(snapshot);
    const Consumer& program = snapshot.consumers.front();
    const bool on_cpu = deployment.values() != nullptr && deployment.values()->device == "cpu";
    std::erase_if(findings, [&](const Finding& finding) {
        const LibraryUse* const use = program.library(finding.subject, snapshot.paths());
        // A bundle's optional libraries were reported when it was made, and cannot be added later.
        return (on_cpu && use != nullptr && use->feature != Feature::Import) ||
               (deployment.manifest && finding.severity != Severity::Error);
    });
    return findings;
}

} // namespace cudoctor
