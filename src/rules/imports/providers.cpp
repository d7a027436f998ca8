// Reports a dependency whose release does not suit the packages that use it. All of them are one
// finding, since one release of the dependency may repair them all.
#include <algorithm>
#include <ranges>

#include "base/lists.hpp"
#include "fixes/release_steps.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"
#include "tables/addons.hpp"
#include "tables/modules.hpp"

namespace cudoctor {
namespace {

using Kind = ImportFault::Kind;

Message describe_fault(const ImportFault& fault) {
    switch (fault.kind) {
    case Kind::OldNumpy:
        return Message("import.for-numpy-1").with("path", fault.file);
    case Kind::OldPybind:
        return Message("import.old-pybind").with("path", fault.file);
    case Kind::OldProtobuf:
        return Message("import.old-generated").with("path", fault.file);
    case Kind::NewProtobuf:
        return Message("import.new-generated").with("path", fault.file).with("version", fault.name);
    default:
        return Message("import.uses").with("place", place_of(fault)).with("name", fault.name);
    }
}

Message state_the_fault(const Python& python, const ImportFaults& faults) {
    const ImportFault& first = *faults.front();
    const Strings packages = failing_titles(python, faults);
    const std::string provider = first.provider == standard_library_name
                                     ? "Python " + python.version.first(2).text()
                                     : title_of(python, first.provider);
    if (first.kind == Kind::OldPybind) {
        return Message("import.wrong-numbers")
            .with("packages", packages)
            .with("provider", provider);
    }
    if (first.kind == Kind::OldNumpy) {
        return first.certain
                   ? Message("import.numpy-1").with("packages", packages).with("provider", provider)
                   : Message("import.numpy-1-in-part")
                         .with("packages", packages)
                         .with("provider", provider);
    }
    return first.kind == Kind::NameAbsent
               ? Message("import.name-absent")
                     .with("packages", packages)
                     .with("provider", provider)
                     .with("name", first.name)
               : Message("import.fails-with").with("packages", packages).with("provider", provider);
}

/// Returns the provider's releases that do not have this fault, or "" if they are unknown.
std::string releases_without(const ImportFault& fault) {
    const Removal* const removal = find_removal(fault.name);
    switch (fault.kind) {
    case Kind::OldNumpy:
    case Kind::OldPybind:
        return "<2";
    case Kind::OldProtobuf:
        return "<3.21";
    case Kind::NewProtobuf:
        return ">=" + fault.name;
    default:
        return removal != nullptr ? "<" + removal->since.text() : "";
    }
}

/// Adds what the asker declares, if the installed provider is outside that.
void add_declared(const Package& asker, const Package& provider, Strings& limits,
                  Finding& finding) {
    for (const auto& asked : asker.dependencies) {
        if (asked.package == provider.name && !asked.allows(provider.version)) {
            add_once(limits, asked.specifiers);
            add_once(finding.evidence,
                     because(Message("package.requires")
                                 .with("package", asker.title())
                                 .with("requirement", asked.package + asked.specifiers)));
        }
    }
}

Fix provider_steps(const Snapshot& snapshot, const Package& provider, const std::string& limits) {
    const Dependency wanted{provider.name, limits};
    const bool is_known = !limits.empty() && wanted.overlaps(wanted);
    // A companion's release is tied to its framework's.
    const AddOn* const addon =
        find_companion(provider.name) != nullptr ? find_addon(provider.name) : nullptr;
    const Consumer* const anchor =
        addon != nullptr ? snapshot.consumer_of_package(addon->anchor) : nullptr;
    if (anchor != nullptr) {
        for (const auto& pair : std::views::reverse(addon->pairs)) {
            if (is_known && wanted.overlaps({provider.name, pair.releases})) {
                return framework_release_steps(snapshot, *anchor, pair.anchor);
            }
        }
        return {};
    }
    return is_known ? change_steps(snapshot, {wanted})
                    : change_steps(snapshot, {{provider.name, "!=" + provider.version}},
                                   ReleaseSearch::Widening);
}

std::vector<Fix> find_ways(const Snapshot& snapshot, const ImportFaults& faults, Finding& finding) {
    const Python& python = snapshot.python.value();
    const Package* const provider = python.package(faults.front()->provider);
    Strings limits;
    std::vector<Dependency> askers;
    for (const ImportFault* fault : faults) {
        const Package* const asker = python.package(fault->package);
        const std::string limit = releases_without(*fault);
        if (!limit.empty()) {
            add_once(limits, limit);
        }
        if (asker == nullptr || std::ranges::count(askers, asker->name, &Dependency::package) > 0) {
            continue;
        }
        askers.push_back({asker->name, (limit.starts_with('<') ? ">" : "!=") +
                                           std::string(before(asker->version, "+"))});
        if (provider != nullptr) {
            add_declared(*asker, *provider, limits, finding);
        }
    }
    const auto is_framework = [&](const Dependency& one) {
        return snapshot.consumer_of_package(one.package) != nullptr;
    };
    std::vector<Fix> ways;
    // A framework has builds for several devices, which only its own fixes tell apart.
    const Consumer* const framework = snapshot.consumer_of_package(faults.front()->provider);
    if (provider != nullptr && framework == nullptr) {
        ways.push_back(provider_steps(snapshot, *provider, join(limits, ",")));
    }
    if (!askers.empty() && std::ranges::none_of(askers, is_framework)) {
        ways.push_back(change_steps(snapshot, askers, ReleaseSearch::Widening));
    }
    sort_by_size(snapshot, ways);
    if (const Package* const asker = python.package(faults.front()->package)) {
        ways.push_back(framework != nullptr ? framework_steps(snapshot, *framework, *asker)
                                            : Fix());
        ways.push_back(askers.size() == 1 ? removal_steps(python, *asker) : Fix());
    }
    return ways;
}

} // namespace

PackageFindings check_providers(const Snapshot& snapshot) {
    const Python& python = snapshot.python.value();
    std::map<std::string, ImportFaults> by_provider;
    for (const ImportFault* fault :
         faults_of(python, {Kind::OldNumpy, Kind::OldPybind, Kind::NameAbsent, Kind::OldProtobuf,
                            Kind::NewProtobuf})) {
        by_provider[fault->provider].push_back(fault);
    }
    PackageFindings findings;
    for (auto& [provider, faults] : by_provider) {
        std::ranges::stable_sort(faults, {}, [](const ImportFault* fault) {
            return std::pair(!fault->certain, fault->kind != Kind::OldNumpy);
        });
        const ImportFault& first = *faults.front();
        const bool is_compiled = first.kind == Kind::OldNumpy || first.kind == Kind::OldPybind;
        Finding finding{.code = is_compiled ? Code::ExtensionMismatch : Code::DependencyMismatch,
                        .subject = is_compiled ? first.package : provider,
                        .message = state_the_fault(python, faults)};
        for (std::size_t i = 0; i < std::min(faults.size(), shown_fault_limit); ++i) {
            finding.evidence.push_back(found(describe_fault(*faults[i])));
        }
        add_failures(python, faults, finding);
        offer_ways(finding, find_ways(snapshot, faults, finding));
        findings.push_back({std::move(finding), provider});
    }
    return findings;
}

} // namespace cudoctor
