// Reports packages that have lost files or were built for another Python.
#include <algorithm>

#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

Fix put_back(const Snapshot& snapshot, const Package& package) {
    const Consumer* const consumer = snapshot.consumer_of_package(package.name);
    if (package.from_conda) {
        const FrameworkProfile* const profile = framework_of_package(package.name);
        const bool is_renamed = profile != nullptr && !profile->conda_package.empty();
        return {{Message("fix.reinstall").with("package", package.name),
                 Manual{{"conda", "install", "--prefix", snapshot.python.value().prefix,
                         "--force-reinstall", is_renamed ? profile->conda_package : package.name},
                        true}}};
    }
    Build build = consumer != nullptr ? installed_build(snapshot, *consumer)
                                      : Build{.package = package.name, .version = package.version};
    // A companion comes from the index of its anchor.
    const Companion* const rule = package.variant.empty() ? nullptr : find_companion(package.name);
    if (const Consumer* const anchor =
            rule != nullptr ? snapshot.consumer_of_package(rule->anchor) : nullptr) {
        build.options = installed_build(snapshot, *anchor).options;
    }
    return reinstall_steps(snapshot, build);
}

/// True if another finding covers the package. That finding says more and has the same fix.
bool is_named_already(const Package& package, const Findings& findings, const Snapshot& snapshot) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
        const Consumer* const consumer = snapshot.consumer(finding.consumer);
        const LibraryUse* const use =
            consumer != nullptr ? consumer->library(finding.subject, snapshot.paths()) : nullptr;
        return (use != nullptr && use->owner == package.name) ||
               (finding.code == Code::PackageConflict && finding.subject == package.name);
    });
}

} // namespace

std::optional<Finding> check_wheel_tag(const Snapshot& snapshot, const Consumer& consumer) {
    const Package* const package =
        snapshot.python ? snapshot.python->package(consumer.package) : nullptr;
    if (package == nullptr || package->other_python.empty()) {
        return std::nullopt;
    }
    return Finding{.code = Code::WheelIncompatible,
                   .subject = package->name,
                   .message = Message("package.other-python")
                                  .with("package", package->name)
                                  .with("built", package->other_python)
                                  .with("running", snapshot.python->version.first(2)),
                   .evidence = {found(Message::verbatim(package->metadata)),
                                because(Message("package.copied"))},
                   .fix = {{Message("fix.matching-python")
                                .with("version", package->other_python)
                                .with("site", package->site)}}};
}

Findings check_lost_files(const Snapshot& snapshot, const Findings& others) {
    constexpr std::size_t shown_limit = 3;
    Findings findings;
    if (!snapshot.python) {
        return findings;
    }
    for (const auto& package : snapshot.python->packages) {
        if (package.lost_files.empty() || snapshot.python->package(package.name) != &package ||
            is_named_already(package, others, snapshot)) {
            continue;
        }
        const bool lost_its_module =
            std::ranges::any_of(package.lost_files, [](const std::string& file) {
                return after(file, "/") == "__init__.py";
            });
        Finding finding{.code = Code::PackageIncomplete,
                        .severity = lost_its_module ? Severity::Error : Severity::Warning,
                        .subject = package.name,
                        .message = Message("package.incomplete")
                                       .with("package", package.name)
                                       .with("count", std::ssize(package.lost_files)),
                        .fix = put_back(snapshot, package)};
        ImportFaults faults = faults_of(*snapshot.python, {ImportFault::Kind::FileLost});
        std::erase_if(faults,
                      [&](const ImportFault* one) { return one->provider != package.name; });
        if (!faults.empty()) {
            if (const ImportFault& first = *faults.front(); !first.file.empty()) {
                finding.evidence.push_back(found(Message("import.imports")
                                                     .with("place", place_of(first))
                                                     .with("name", first.name)));
            }
            add_failures(*snapshot.python, faults, finding);
        }
        for (std::size_t i = 0; i < std::min(shown_limit, package.lost_files.size()); ++i) {
            finding.evidence.push_back(needs(
                Message::verbatim(snapshot.paths().join(package.site, package.lost_files[i]))));
        }
        finding.evidence.push_back(because(Message("package.how-files-go")));
        findings.push_back(std::move(finding));
    }
    return findings;
}

} // namespace cudoctor
