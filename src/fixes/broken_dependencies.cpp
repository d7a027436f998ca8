#include "fixes/broken_dependencies.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

bool meets(const std::vector<Package>& packages, const std::string& name,
           const Dependency& dependency) {
    const Package* const package =
        find_first(packages, [&](const Package& other) { return other.name == name; });
    return package != nullptr && dependency.allows(package->version);
}

} // namespace

std::string find_substitute(const std::vector<Package>& packages, const Dependency& dependency) {
    for (const auto& name : substitutes_for(dependency.package)) {
        if (meets(packages, name, dependency)) {
            return name;
        }
    }
    return {};
}

Message BrokenDependency::describe() const {
    return Message("package.requires")
        .with("package", asker.title())
        .with("requirement", dependency.package + dependency.specifiers);
}

std::vector<BrokenDependency> find_newly_broken(const std::vector<Package>& before,
                                                const std::vector<Package>& afterwards) {
    std::vector<BrokenDependency> broken;
    for (const auto& asker : afterwards) {
        for (const auto& dependency : asker.dependencies) {
            if (meets(before, dependency.package, dependency) &&
                !meets(afterwards, dependency.package, dependency)) {
                broken.push_back({asker, dependency, find_substitute(afterwards, dependency)});
            }
        }
    }
    return broken;
}

NamedPackages packages_named_in(const Fix& steps) {
    NamedPackages named;
    for (const auto& step : steps) {
        const auto* const install = std::get_if<InstallPackages>(&step.action);
        const auto* const manual = std::get_if<Manual>(&step.action);
        if (manual != nullptr && manual->changes_environment) {
            return {};
        }
        if (const auto* const removal = std::get_if<RemovePackages>(&step.action)) {
            append(named.removed, removal->packages);
        } else if (install != nullptr && install->target.empty()) {
            named.reinstalls = named.reinstalls || install->reinstall;
            named.resolves = named.resolves || install->with_dependencies;
            for (const auto& package : install->packages) {
                if (auto line = DependencyLine::parse(package)) {
                    named.installed.push_back(std::move(line->dependency));
                }
            }
        }
    }
    return named;
}

} // namespace cudoctor
