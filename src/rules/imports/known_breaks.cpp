// Reports the releases that data/breaks.toml lists as failing together.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/broken_dependencies.hpp"
#include "fixes/package_steps.hpp"
#include "fixes/release_steps.hpp"
#include "formats/python/package_version.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"
#include "tables/breaks.hpp"

namespace cudoctor {
namespace {

const Package* find_match(const Python& python, const std::vector<Dependency>& releases) {
    for (const auto& release : releases) {
        const Package* const package = python.package(release.package);
        if (package != nullptr && PackageVersion::parse(package->version) &&
            release.allows(package->version)) {
            return package;
        }
    }
    return nullptr;
}

Python conda_packages_of(const Python& python) {
    Python conda;
    for (const auto& entry : python.conda_packages) {
        const auto [name, version] = split_pair(entry, ' ');
        conda.packages.push_back({name, version});
    }
    return conda;
}

Fix install_cure(const Snapshot& snapshot, const std::vector<Dependency>& wanted) {
    // pip alone would take PyPI's build of a framework, which may be for another device.
    for (const auto& wish : wanted) {
        const Consumer* const framework = snapshot.consumer_of_package(wish.package);
        if (framework != nullptr && framework->device != Device::Cpu) {
            return wanted.size() == 1
                       ? framework_release_steps(snapshot, *framework, wish.specifiers)
                       : Fix();
        }
    }
    return wanted.empty() ? Fix() : change_steps(snapshot, wanted);
}

Fix cure_steps(Snapshot snapshot, const Strings& cure, const Package& cause) {
    Python& python = snapshot.python.value();
    std::vector<Dependency> wanted;
    Strings removed;
    for (const auto& item : cure) {
        if (auto line = DependencyLine::parse(replace_all(item, "{}", cause.name))) {
            wanted.push_back(std::move(line->dependency));
        } else if (item.starts_with('-') && python.package(item.substr(1)) != nullptr) {
            removed.push_back(item.substr(1));
        }
    }
    Fix fix = removed.empty()
                  ? Fix()
                  : uninstall_steps(python, Message("fix.remove-build").with("framework", removed),
                                    removed);
    std::erase_if(python.packages, [&](const Package& one) { return contains(removed, one.name); });
    const Fix installation = install_cure(snapshot, wanted);
    add_new_steps(fix, installation);
    return installation.empty() ? Fix() : fix;
}

/// A break that strikes only some programs is no reason for `fix` to replace what the user chose.
Fix left_to_user_if_large(const Python& python, Fix fix) {
    const std::set<std::string> required = python.required_packages();
    const bool is_large =
        std::ranges::any_of(packages_named_in(fix).installed, [&](const Dependency& wanted) {
            const Package* const present = python.package(wanted.package);
            return present != nullptr && !wanted.allows(present->version) &&
                   (!required.contains(wanted.package) ||
                    framework_of_package(wanted.package) != nullptr);
        });
    for (auto& step : fix) {
        step.action = is_large ? Manual{command_of(step.action)} : step.action;
    }
    return fix;
}

bool holds_here(const Snapshot& snapshot, const KnownBreak& known) {
    const Python& python = snapshot.python.value();
    return known.os.value_or(snapshot.system.os) == snapshot.system.os &&
           (known.beside.empty() || find_match(python, known.beside) != nullptr) &&
           snapshot.system.variable(known.unless_variable) == nullptr &&
           !(known.unless_system_python && python.base_prefix == "/usr");
}

void add_cures(const Snapshot& snapshot, const KnownBreak& known, const Package& cause,
               Finding& finding) {
    std::vector<Fix> ways;
    for (const auto& cure : known.cures) {
        Fix way = cure_steps(snapshot, cure, cause);
        ways.push_back(known.is_certain
                           ? std::move(way)
                           : left_to_user_if_large(snapshot.python.value(), std::move(way)));
    }
    if (known.advice) {
        ways.push_back({{*known.advice}});
    }
    offer_ways(finding, std::move(ways));
}

} // namespace

PackageFindings check_known_breaks(const Snapshot& snapshot) {
    const Python& python = snapshot.python.value();
    const Python conda = conda_packages_of(python);
    PackageFindings findings;
    for (const auto& known : known_breaks()) {
        const Package* const package = find_match(python, known.packages);
        const Package* const cause =
            find_match(known.with_conda_package ? conda : python, known.with);
        if (package == nullptr || cause == nullptr || !holds_here(snapshot, known) ||
            std::ranges::any_of(findings, [&](const PackageFinding& other) {
                return other.cause == cause->name &&
                       (other.finding.severity == Severity::Error || !known.is_certain);
            })) {
            continue;
        }
        Finding finding{.code = Code::DependencyMismatch,
                        .severity = known.is_certain ? Severity::Error : Severity::Warning,
                        .subject = cause->name,
                        .message = known.is_certain ? Message("import.fails-with")
                                                          .with("packages", package->title())
                                                          .with("provider", cause->title())
                                                    : Message("import.may-fail-with")
                                                          .with("packages", package->title())
                                                          .with("provider", cause->title()),
                        .evidence = {because(known.says)},
                        .packages = {package->name}};
        add_cures(snapshot, known, *cause, finding);
        findings.push_back({std::move(finding), cause->name});
    }
    return findings;
}

} // namespace cudoctor
