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

/// True if `clause` is a limit that the other limit, on the same side, makes needless.
bool is_implied(const std::string& clause, const std::string& by) {
    const auto own = Specifier::parse(clause);
    const auto other = Specifier::parse(by);
    if (!own || !other || clause.front() != by.front() || !has_text("<>", clause.substr(0, 1))) {
        return clause == by;
    }
    return own->version == other->version
               ? own->comparison.size() >= other->comparison.size()
               : (other->version > own->version) == (clause.front() == '>');
}

void narrow(Dependency& wanted, const Dependency& other) {
    Strings clauses;
    const std::string added = wanted.pin().empty() ? other.specifiers : "";
    for (const auto& clause : split_words(wanted.specifiers + "," + added, ",")) {
        if (std::ranges::none_of(clauses,
                                 [&](const auto& kept) { return is_implied(clause, kept); })) {
            std::erase_if(clauses, [&](const auto& kept) { return is_implied(kept, clause); });
            clauses.push_back(clause);
        }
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
    for (auto& wish : wanted) {
        narrow(wish, {});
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

Fix framework_release_steps(Snapshot snapshot, const Consumer& framework,
                            const std::string& specifiers) {
    const auto build =
        framework.from_conda ? std::nullopt : pick_release(snapshot, framework, specifiers);
    if (!build) {
        return {};
    }
    // A companion that suits the new release stays, since an application may have pinned it.
    std::erase_if(snapshot.python.value().packages, [&](const Package& package) {
        const AddOn* const addon =
            find_companion(package.name) != nullptr ? find_addon(package.name) : nullptr;
        const std::string suited =
            addon != nullptr ? addon->releases_for(Version::parse(build->version)) : "";
        return !suited.empty() && Dependency{package.name, suited}.allows(package.version) &&
               package.variant.starts_with(build->cuda.known() ? "cu" + build->cuda.first(1).text()
                                                               : "cpu");
    });
    return replace_steps(snapshot, *snapshot.consumer(framework.id), *build);
}

Fix framework_steps(const Snapshot& snapshot, const Consumer& framework, const Package& package) {
    const auto* const asked = find_first(package.dependencies, [&](const Dependency& one) {
        return one.package == framework.package && !one.allows_any_build_of(framework.version);
    });
    const AddOn* const addon = find_addon(package.name);
    const Strings suited = addon != nullptr && addon->anchor == framework.package
                               ? addon->anchors_for(package.version)
                               : Strings();
    if (asked == nullptr && suited.empty()) {
        return {};
    }
    return framework_release_steps(snapshot, framework,
                                   asked != nullptr ? asked->specifiers : suited.back());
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
