// Packages whose files are gone, or are for another Python.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

Fix put_back(const Snapshot& snapshot, const Package& package) {
    const auto* framework = find_first(
        snapshot.frameworks, [&](const Framework& f) { return f.package == package.name; });
    Build build = framework != nullptr ? installed_build(snapshot, *framework)
                                       : Build{.package = package.name, .version = package.version};
    if (const Framework* const torch = snapshot.framework(FrameworkId::Torch);
        torch != nullptr && framework == nullptr && !package.variant.empty()) {
        build.options = installed_build(snapshot, *torch).options;
    }
    return reinstall_steps(snapshot, build);
}

/// A finding on a library says more, and has the same fix.
bool is_named_already(const Package& package, const Findings& findings, const Snapshot& snapshot) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
        const Framework* const framework =
            finding.framework ? snapshot.framework(*finding.framework) : nullptr;
        const LibraryUse* const use =
            framework != nullptr ? framework->library(finding.subject, snapshot.paths()) : nullptr;
        return (use != nullptr && use->owner == package.name) ||
               (finding.code == Code::PackageConflict && finding.subject == package.name);
    });
}

} // namespace

std::optional<Finding> check_wheel_tag(const Snapshot& snapshot, const Framework& framework) {
    const Package* const package =
        snapshot.python ? snapshot.python->package(framework.package) : nullptr;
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
        Finding finding{
            .code = Code::PackageIncomplete,
            .severity = lost_its_module ? Severity::Error : Severity::Warning,
            .subject = package.name,
            .message = Message("package.incomplete")
                           .with("package", package.name)
                           .with("count", static_cast<std::int64_t>(package.lost_files.size())),
            .fix = put_back(snapshot, package)};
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
