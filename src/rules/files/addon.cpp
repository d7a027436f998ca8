// An add-on's wheel installs beside any release of its anchor, and fails only when it is imported.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/addon_wheels.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/files/addon_faults.hpp"
#include "rules/files/rules.hpp"

namespace cudoctor {
namespace {

/// Returns the ABI of an official build. The ABI of a vendor's or conda's build is unknown.
std::optional<bool> listed_abi(const Release& release) {
    const Version version = Version::parse(release.version);
    if (before(release.version, "+") != version.text()) {
        return std::nullopt;
    }
    return has_new_cxx_abi(release.package, version, release.cuda);
}

std::vector<int> cuda_runtimes(const Snapshot& snapshot) {
    std::vector<int> majors;
    majors.reserve(snapshot.toolkits.size());
    for (const auto& toolkit : snapshot.toolkits) {
        majors.push_back(toolkit.version.major());
    }
    for (const auto& package :
         snapshot.python ? snapshot.python->packages : std::vector<Package>()) {
        if (package.name.starts_with("nvidia-cuda-runtime")) {
            majors.push_back(Version::parse(package.version).major());
        }
    }
    return majors;
}

AnchorFacts installed_anchor(const InspectedFile& file, const Consumer& consumer,
                             const Snapshot& snapshot) {
    AnchorFacts anchor{
        .release = {file.build.anchor, consumer.version, {}, consumer.device, consumer.cuda},
        .new_cxx_abi = file.links.new_cxx_abi,
        .links = &file.links,
        .cuda_runtimes = cuda_runtimes(snapshot)};
    if (!anchor.new_cxx_abi && !consumer.from_conda) {
        anchor.new_cxx_abi = listed_abi(anchor.release);
    }
    return anchor;
}

/// An anchor's wheel among the files is about to replace the installed one.
std::vector<AnchorFacts> offered_anchors(const InspectedFile& file,
                                         const std::vector<InspectedFile>& files,
                                         const Snapshot& snapshot) {
    std::vector<AnchorFacts> anchors;
    for (const auto& other : files) {
        const BuildFacts& build = other.build;
        if (build.package == file.build.anchor &&
            build.os.value_or(snapshot.system.os) == snapshot.system.os) {
            const Release release{build.package, build.version, {}, build.device, build.cuda};
            anchors.push_back({release, listed_abi(release), nullptr, cuda_runtimes(snapshot)});
        }
    }
    return anchors;
}

Message describe_anchor(const Release& release) {
    const std::string title = release.package + " " + release.version;
    return release.cuda.known()
               ? Message("summary.for-cuda").with("version", title).with("cuda", release.cuda)
               : Message::verbatim(title);
}

Fix suiting_wheel_fix(const InspectedFile& file, const AnchorFacts& anchor,
                      const Snapshot& snapshot) {
    const Release& release = anchor.release;
    const AddOn* const addon = find_addon(file.build.package);
    Fix fix{{Message("inspect.fix-for-anchor")
                 .with("package", file.build.package)
                 .with("anchor", describe_anchor(release))}};
    if (addon == nullptr || !snapshot.python) {
        return fix;
    }
    const AnchorBuild build{Version::parse(release.version),   release.cuda,
                            snapshot.python->version,          snapshot.system.os,
                            anchor.new_cxx_abi.value_or(true), tool_of(*snapshot.python)};
    const std::string releases = addon->releases_for(build.release);
    if (!Dependency{addon->package, releases}.allows(file.build.version)) {
        fix.push_back(
            {Message("inspect.fix-releases").with("requirement", addon->package + releases)});
    }
    // A build takes hours, so it is offered only if no wheel can be had from PyPI either.
    if (makers_wheel(*addon, "", build) || !addon->on_pypi) {
        append(fix, new_addon_steps(*addon, releases, build));
    }
    return fix;
}

std::optional<Finding> judge(const InspectedFile& file, const AnchorFacts& anchor,
                             const Snapshot& snapshot) {
    const auto faults = find_addon_faults(file, anchor);
    if (faults.empty()) {
        return std::nullopt;
    }
    const Severity severity = std::ranges::min(faults, {}, &CompanionFault::severity).severity;
    const Message other = describe_anchor(anchor.release);
    Finding finding{
        .code = Code::ExtensionMismatch,
        .severity = severity,
        .subject = file.name,
        .message =
            severity == Severity::Error
                ? Message("inspect.addon-fails").with("name", file.name).with("anchor", other)
                : Message("inspect.addon-may-fail").with("name", file.name).with("anchor", other),
        .fix = suiting_wheel_fix(file, anchor, snapshot)};
    for (const auto& fault : faults) {
        finding.evidence.push_back(because(fault.reason));
    }
    return finding;
}

} // namespace

std::optional<Finding> check_file_addon(const InspectedFile& file,
                                        const std::vector<InspectedFile>& files,
                                        const Snapshot& snapshot) {
    if (file.build.anchor.empty() ||
        file.build.os.value_or(snapshot.system.os) != snapshot.system.os) {
        return std::nullopt;
    }
    auto anchors = offered_anchors(file, files, snapshot);
    const auto is_its_rule = [&](const Companion& rule) {
        return rule.package == file.build.package;
    };
    if (!anchors.empty() && std::ranges::any_of(companions(), is_its_rule)) {
        return std::nullopt; // check_file_set compares a companion with the other files.
    }
    if (const Consumer* const installed = snapshot.consumer(file.build.anchor);
        anchors.empty() && installed != nullptr) {
        anchors.push_back(installed_anchor(file, *installed, snapshot));
    }
    // A folder may hold several releases of the anchor, so one that suits is enough.
    std::optional<Finding> mildest;
    for (const auto& anchor : anchors) {
        auto finding = judge(file, anchor, snapshot);
        if (!finding) {
            return std::nullopt;
        }
        if (!mildest || finding->severity > mildest->severity) {
            mildest = std::move(finding);
        }
    }
    return mildest;
}

} // namespace cudoctor
