// Runs the rules on installed packages, and gives each cause one finding.
#include "rules/imports/imports.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// True if `root` says that the failing package, or the one that fails it, must be replaced anyway.
bool explains(const Snapshot& snapshot, const Finding& root, const PackageFinding& judged) {
    const auto& [finding, cause] = judged;
    const bool names_failing =
        !finding.packages.empty() && root.subject == finding.packages.front();
    switch (root.code) {
    case Code::CompanionMismatch:
        return root.subject == cause || (names_failing && finding.code == Code::ExtensionMismatch);
    case Code::WheelIncompatible:
        return true;
    case Code::PackageIncomplete:
    case Code::PackageConflict:
        return root.severity == Severity::Error && (root.subject == cause || names_failing);
    default:
        // A framework that does not load whole seems to lack the symbols of the part that is gone.
        const Consumer* const framework = snapshot.consumer(root.consumer);
        return framework != nullptr && framework->package == cause &&
               root.severity == Severity::Error && finding.code == Code::ExtensionMismatch &&
               framework_of_library(root.subject) != nullptr;
    }
}

void absorb(Finding& root, Finding finding) {
    for (const auto& package : finding.severity == Severity::Error ? finding.packages : Strings()) {
        add_once(root.packages, package);
    }
    if (root.code == Code::WheelIncompatible && finding.is_repairable(false) &&
        finding.code == Code::ExtensionMismatch) {
        root.fix = finding.fix;
    } else if (root.code != Code::WheelIncompatible) {
        append(root.further_ways, {finding.way(false), finding.way(true)});
        append(root.further_ways, std::exchange(finding.further_ways, {}));
    }
    add_consequence(root, std::move(finding));
}

/// The table knows a cure where the files show only the failure, so its row comes first.
PackageFindings merge_by_cause(PackageFindings known, PackageFindings read) {
    PackageFindings others;
    for (auto& judged : read) {
        const auto has_same_cause = [&](const PackageFinding& other) {
            return other.cause == judged.cause && !other.finding.packages.empty() &&
                   contains(judged.finding.packages, other.finding.packages.front());
        };
        std::erase_if(known, [&](const PackageFinding& other) {
            return has_same_cause(other) && other.finding.severity > judged.finding.severity;
        });
        if (PackageFinding* const root = find_first(known, has_same_cause)) {
            absorb(root->finding, std::move(judged.finding));
        } else {
            others.push_back(std::move(judged));
        }
    }
    append(known, std::move(others));
    return known;
}

/// An application that pins its framework brings add-ons for that release. They all fail if the
/// framework is replaced, and the application's repair brings them back.
void hang_under_applications(const Python& python, Findings& findings) {
    const std::set<std::string> required = python.required_packages();
    for (const auto& package : python.packages) {
        const auto is_root = [&](const Finding& finding) {
            return finding.code == Code::ExtensionMismatch && finding.subject == package.name &&
                   finding.severity == Severity::Error;
        };
        const auto is_pin = [](const Dependency& asked) {
            return framework_of_package(asked.package) != nullptr && !asked.pin().empty();
        };
        if (required.contains(package.name) || std::ranges::none_of(findings, is_root) ||
            std::ranges::none_of(package.dependencies, is_pin)) {
            continue;
        }
        const auto rest = std::ranges::stable_partition(findings, [&](const Finding& finding) {
            const bool is_mismatch =
                finding.code == Code::ExtensionMismatch || finding.code == Code::CompanionMismatch;
            return !is_mismatch || is_root(finding) || !contains(finding.packages, package.name);
        });
        Finding& root = *find_first(findings, is_root);
        for (auto& finding : rest) {
            finding.consequences.clear();
            add_consequence(root, std::move(finding));
        }
        findings.erase(rest.begin(), rest.end());
    }
}

} // namespace

void add_package_findings(const Snapshot& snapshot, Findings& findings) {
    if (!snapshot.python) {
        return;
    }
    PackageFindings read;
    for (const auto check :
         {check_other_python, check_absent_modules, check_providers, check_add_ons}) {
        append(read, check(snapshot));
    }
    for (auto& judged : merge_by_cause(check_known_breaks(snapshot), std::move(read))) {
        if (Finding* const root = find_first(findings, [&](const Finding& other) {
                return explains(snapshot, other, judged);
            })) {
            absorb(*root, std::move(judged.finding));
        } else {
            findings.push_back(std::move(judged.finding));
        }
    }
    hang_under_applications(*snapshot.python, findings);
    add_extension_faults(snapshot, findings);
    append(findings, check_requirements(snapshot, findings));
}

} // namespace cudoctor
