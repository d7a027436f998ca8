#include "fixes/release_steps.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fixes/broken_dependencies.hpp"
#include "fixes/package_steps.hpp"
#include "formats/python/package_version.hpp"
#include "solver/builds.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

using Dependencies = std::vector<Dependency>;

bool names(const Dependencies& wanted, const std::string& package) {
    return std::ranges::count(wanted, package, &Dependency::package) > 0;
}

bool is_met(const Python& python, const Dependency& dependency) {
    const Package* const package = python.package(dependency.package);
    return package != nullptr && dependency.allows(package->version);
}

void narrow(Dependency& wanted, const Dependency& other) {
    Strings clauses = split_words(wanted.specifiers, ",");
    for (const auto& clause :
         wanted.pin().empty() ? split_words(other.specifiers, ",") : Strings()) {
        add_once(clauses, clause);
    }
    wanted.specifiers = join(clauses, ",");
}

/// Narrows the wanted releases to those that other packages accept, and returns the packages that
/// accept only what is installed now.
std::vector<const Package*> reconcile(const Python& python, Dependencies& wanted) {
    std::vector<const Package*> objectors;
    for (const auto& asker : python.packages) {
        for (const auto& asked : asker.dependencies) {
            Dependency* const wish = find_first(
                wanted, [&](const Dependency& one) { return one.package == asked.package; });
            const bool stays = std::ranges::none_of(wanted, [&](const Dependency& one) {
                return one.package == asker.name && !one.allows(asker.version);
            });
            if (wish == nullptr || !stays) {
                continue;
            }
            if (wish->overlaps(asked)) {
                narrow(*wish, asked);
            } else if (is_met(python, asked)) {
                add_once(objectors, &asker);
            }
        }
    }
    return objectors;
}

/// Without these, pip would upgrade a dependency past what another package accepts.
Strings constraints_for(const Snapshot& snapshot, const Dependencies& wanted) {
    const Python& python = snapshot.python.value();
    std::set<std::string> constraints;
    for (const auto& package : python.packages) {
        if (names(wanted, package.name) || python.package(package.name) != &package) {
            continue;
        }
        for (const auto& asked : package.dependencies) {
            if (!asked.specifiers.empty() && !names(wanted, asked.package) &&
                is_met(python, asked)) {
                constraints.insert(asked.package + asked.specifiers);
            }
        }
        if ((package.from_conda || snapshot.consumer_of_package(package.name) != nullptr) &&
            PackageVersion::parse(package.version)) {
            constraints.insert(package.name + "==" + package.version);
        } else if (package.name == "numpy" && Version::parse(package.version).major() == 1) {
            constraints.insert("numpy<2"); // What is installed may be compiled for NumPy 1.
        }
    }
    return {constraints.begin(), constraints.end()};
}

/// A typed command has no constraints, so it pins the frameworks that pip could otherwise replace.
Strings framework_pins(const Snapshot& snapshot, const Dependencies& wanted) {
    const Python& python = snapshot.python.value();
    Strings pins;
    for (const auto& wish : wanted) {
        const Package* const package = python.package(wish.package);
        for (const auto& asked : package != nullptr ? package->dependencies : Dependencies()) {
            const Package* const framework = python.package(asked.package);
            if (framework != nullptr && snapshot.consumer_of_package(asked.package) != nullptr &&
                !names(wanted, asked.package)) {
                add_once(pins, asked.package + "==" + framework->version);
            }
        }
    }
    return pins;
}

/// An old release often has no wheel for this Python, and compiling it takes long and then fails.
Strings wheels_only(const Python& python, const Dependencies& wanted) {
    Strings compiled;
    for (const auto& wish : wanted) {
        if (const Package* const package = python.package(wish.package);
            package != nullptr && package->is_compiled) {
            append(compiled, {"--only-binary", wish.package});
        }
    }
    return compiled;
}

} // namespace

Fix change_steps(const Snapshot& snapshot, std::vector<Dependency> wanted, ReleaseSearch search) {
    const Python& python = snapshot.python.value();
    Strings changed;
    for (const auto& wish : wanted) {
        changed.push_back(wish.package);
    }
    Strings others;
    for (const Package* objector : reconcile(python, wanted)) {
        if (search != ReleaseSearch::None || objector->from_conda ||
            snapshot.consumer_of_package(objector->name) != nullptr) {
            return {};
        }
        others.push_back(objector->name);
        wanted.push_back({objector->name, "!=" + objector->version});
    }
    InstallPackages install{.index_options = wheels_only(python, wanted),
                            .search = search,
                            .constraints = constraints_for(snapshot, wanted)};
    for (const auto& wish : wanted) {
        install.packages.push_back(wish.package + wish.specifiers);
    }
    append(install.packages, framework_pins(snapshot, wanted));
    Message text = others.empty() ? Message("fix.install-releases").with("packages", changed)
                                  : Message("fix.install-releases-and-others")
                                        .with("packages", changed)
                                        .with("others", others);
    if (search != ReleaseSearch::None) {
        text = Message("fix.search-releases").with("packages", changed);
    }
    return install_steps(python, std::move(text), std::move(install));
}

Fix framework_steps(const Snapshot& snapshot, const Consumer& framework, const Package& package) {
    const auto* const asked = find_first(package.dependencies, [&](const Dependency& one) {
        return one.package == framework.package && !one.allows_any_build_of(framework.version);
    });
    const AddOn* const addon = find_addon(package.name);
    const Strings suited = addon != nullptr && addon->anchor == framework.package
                               ? addon->anchors_for(package.version)
                               : Strings();
    if (framework.from_conda || (asked == nullptr && suited.empty())) {
        return {};
    }
    const Dependency wanted =
        asked != nullptr ? *asked : Dependency{framework.package, suited.back()};
    const auto build = pick_release(snapshot, framework, wanted.specifiers);
    return build ? replace_steps(snapshot, framework, *build) : Fix();
}

Fix removal_steps(const Python& python, const Package& package) {
    const AddOn* const addon = find_addon(package.name);
    if (addon == nullptr || !addon->optional || python.required_packages().contains(package.name)) {
        return {};
    }
    return uninstall_steps(python, Message("fix.remove-add-on").with("package", package.name),
                           {package.name});
}

void offer_ways(Finding& finding, std::vector<Fix> ways) {
    std::vector<Fix> kept;
    for (auto& way : ways) {
        if (!way.empty()) {
            add_once(kept, std::move(way));
        }
    }
    finding.fix = kept.empty() ? Fix{{Message("fix.separate-environment")}} : kept.front();
    if (kept.size() > 1) {
        append(finding.fix, as_alternative(kept[1]));
        finding.further_ways.assign(kept.begin() + 2, kept.end());
    }
}

void sort_by_size(const Snapshot& snapshot, std::vector<Fix>& ways) {
    const Python& python = snapshot.python.value();
    const std::set<std::string> required = python.required_packages();
    std::ranges::stable_sort(ways, {}, [&](const Fix& way) {
        // Another release of an application or a framework may need changes to the user's program.
        constexpr int application = 3;
        constexpr int framework = 100;
        int size = 0;
        for (const auto& wish : packages_named_in(way).installed) {
            if (snapshot.consumer_of_package(wish.package) != nullptr) {
                size += is_met(python, wish) ? 0 : framework;
            } else {
                size += required.contains(wish.package) ? 1 : application;
            }
        }
        return size;
    });
}

} // namespace cudoctor
