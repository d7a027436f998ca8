// Reports the modules that a package always imports and that nothing has installed.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/broken_dependencies.hpp"
#include "fixes/package_steps.hpp"
#include "fixes/release_steps.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"
#include "tables/breaks.hpp"
#include "tables/modules.hpp"

namespace cudoctor {
namespace {

const FrameworkProfile* framework_of_module(const std::string& module) {
    return find_first(framework_profiles(),
                      [&](const FrameworkProfile& profile) { return profile.module == module; });
}

std::optional<Dependency> find_listed(const Package& asker, const std::string& module) {
    for (const auto& row : needed_modules()) {
        if (row.module == module && !row.install.empty() &&
            std::ranges::count(row.packages, asker.name, &Dependency::package) > 0) {
            return Dependency{row.install, "==" + asker.version};
        }
    }
    return provider_of_module(module);
}

/// Returns the packages that bring the module. A name that neither the asker nor the tables know is
/// never installed, since a stranger may have taken it on PyPI.
std::vector<Dependency> find_providers(const Python& python, const ImportFault& fault) {
    const Package* const asker = python.package(fault.package);
    if (asker == nullptr) {
        return {};
    }
    const auto listed = find_listed(*asker, fault.name);
    const std::string name = listed ? listed->package : normal_package_name(fault.name);
    std::vector<Dependency> absent;
    for (const auto& asked : asker->dependencies) {
        if (python.package(asked.package) != nullptr ||
            !find_substitute(python.packages, asked).empty()) {
            continue;
        }
        if (asked.package == name || contains(substitutes_for(name), asked.package)) {
            return {listed && !listed->specifiers.empty() ? *listed : asked};
        }
        absent.push_back(asked);
    }
    if (framework_of_module(fault.name) != nullptr && (!listed || listed->pin().empty())) {
        return {};
    }
    if (listed || contains(asker->extra_dependencies, name)) {
        return {listed.value_or(Dependency{name})};
    }
    return absent;
}

Fix supply_steps(const Snapshot& snapshot, const ImportFault& fault,
                 const std::vector<Dependency>& providers) {
    if (!providers.empty()) {
        const Package* const present = snapshot.python.value().package(providers.front().package);
        return present != nullptr && providers.front().allows(present->version)
                   ? reinstall_steps(snapshot,
                                     {.package = present->name, .version = present->version})
                   : change_steps(snapshot, providers);
    }
    if (const FrameworkProfile* const profile = framework_of_module(fault.name)) {
        const Consumer absent{.id = profile->id, .title = profile->title};
        Fix fix = gpu_build_steps(snapshot, absent);
        return fix.empty() ? cpu_build_steps(snapshot, absent) : fix;
    }
    return is_standard_module(fault.name, {}) ? Fix()
                                              : Fix{{Message("fix.find-module")
                                                         .with("module", fault.name)
                                                         .with("package", fault.package)}};
}

PackageFinding describe(const Snapshot& snapshot, const std::string& subject,
                        const ImportFaults& faults) {
    const Python& python = snapshot.python.value();
    const ImportFault& first = *faults.front();
    Finding finding{.code = Code::DependencyMismatch,
                    .subject = subject,
                    .message = first.certain ? Message("import.module-absent")
                                                   .with("packages", failing_titles(python, faults))
                                                   .with("module", first.name)
                                             : Message("import.module-may-lack")
                                                   .with("packages", failing_titles(python, faults))
                                                   .with("module", first.name)};
    std::vector<Dependency> newer;
    for (const ImportFault* fault : faults) {
        if (!fault->file.empty() && finding.evidence.size() < shown_fault_limit) {
            finding.evidence.push_back(found(Message("import.imports")
                                                 .with("place", place_of(*fault))
                                                 .with("name", fault->name)));
        }
        const Package* const asker = python.package(fault->package);
        if (asker != nullptr && !fault->file.empty() &&
            framework_of_package(asker->name) == nullptr &&
            std::ranges::count(newer, asker->name, &Dependency::package) == 0) {
            newer.push_back({asker->name, ">" + std::string(before(asker->version, "+"))});
        }
    }
    if (finding.evidence.empty()) {
        finding.evidence.push_back(needs(Message("import.needs-module")
                                             .with("package", first.package)
                                             .with("module", first.name)));
    }
    const bool was_standard = is_standard_module(first.name, {});
    if (was_standard) {
        finding.evidence.push_back(because(Message("import.not-in-python")
                                               .with("version", python.version.first(2))
                                               .with("module", first.name)));
    } else if (python.package(subject) != nullptr) {
        finding.evidence.push_back(because(Message("import.not-in-release")
                                               .with("package", title_of(python, subject))
                                               .with("module", first.name)));
    }
    add_failures(python, faults, finding);
    // Only a module that was taken away is likely to be gone from the asker's later releases too.
    const bool is_outdated = was_standard || python.package(subject) != nullptr;
    offer_ways(finding, {supply_steps(snapshot, first, find_providers(python, first)),
                         is_outdated && !newer.empty() ? change_steps(snapshot, newer) : Fix()});
    return {std::move(finding), subject};
}

} // namespace

PackageFindings check_absent_modules(const Snapshot& snapshot) {
    const Python& python = snapshot.python.value();
    std::map<std::string, ImportFaults> by_subject;
    for (const ImportFault* fault : faults_of(python, {ImportFault::Kind::ModuleAbsent})) {
        const std::vector<Dependency> providers = find_providers(python, *fault);
        by_subject[providers.empty() ? fault->name : providers.front().package].push_back(fault);
    }
    PackageFindings findings;
    for (const auto& [subject, faults] : by_subject) {
        findings.push_back(describe(snapshot, subject, faults));
    }
    return findings;
}

} // namespace cudoctor
