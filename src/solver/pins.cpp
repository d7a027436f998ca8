#include "solver/pins.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fit/requirements.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

std::vector<Dependency> demands_on(const std::string& package, const BuildSet& builds) {
    std::vector<Dependency> demands;
    for (const Build* build : builds) {
        append(demands, build->dependencies);
        append(demands, wheels_needed_by(*build));
    }
    std::erase_if(demands, [&](const Dependency& r) { return r.package != package; });
    return demands;
}

/// Returns a pin of a tested release that all builds allow, or "" if a build already pins one.
std::string pin_wheel(const std::string& package, const Build& build, const BuildSet& builds,
                      const MachineFacts& site) {
    const auto demands = demands_on(package, builds);
    if (std::ranges::any_of(demands,
                            [](const Dependency& r) { return r.specifiers.starts_with("=="); })) {
        return {};
    }
    // A build from its own index pins more of NVIDIA's wheels than the tables list.
    const auto pins_unlisted = [](const Build* other) {
        return !other->options.empty() &&
               std::ranges::any_of(other->dependencies, [](const Dependency& r) {
                   return r.package.starts_with("nvidia-cuda-runtime");
               });
    };
    if (std::ranges::any_of(builds, pins_unlisted)) {
        return package;
    }
    const Component& component = *component_of_package(package);
    for (const auto& wheel : wheels_of(component, build.cuda.major(), build.os)) {
        const bool runs =
            site.capabilities.empty() ||
            site.capabilities.front() >= floor_of_library(component.id, wheel.version);
        if (runs && std::ranges::all_of(demands, [&](const Dependency& r) {
                return r.allows(wheel.version.text());
            })) {
            return package + "==" + wheel.version.text();
        }
    }
    return {};
}

/// A companion that suits several anchor releases is not built for each of their CUDA versions. The
/// anchor's index may therefore have only an older release, so the pin is an upper bound.
std::string pin_of(const Build& build, const BuildSet& builds) {
    const bool is_free = std::ranges::any_of(build.dependencies, [&](const Dependency& r) {
        return r.package == build.product->anchor && r.pin().empty();
    });
    const bool follows = !build.is_apart && build.requirement.empty();
    if (!is_free || !follows || variant_of(build, builds).options.empty()) {
        return build.pin();
    }
    // pip cannot tell which older releases are too old if they declare no anchor.
    const AddOn* const addon = build.is_paired ? find_addon(build.package) : nullptr;
    const std::string range =
        addon != nullptr ? addon->releases_for(Version::parse(variant_of(build, builds).version))
                         : "";
    return build.package + (range.empty() ? "<=" + build.version : range);
}

/// Returns the requirements of the packages that pip resolves. An add-on gets its anchor's
/// releases.
Strings passed_on(const PackagePlan& plan) {
    Strings requirements;
    for (DependencyLine line : plan.others) {
        const AddOn* const addon = find_addon(line.dependency.package);
        const Build* const anchor =
            addon != nullptr ? build_of(addon->anchor, plan.builds) : nullptr;
        if (anchor != nullptr && line.dependency.specifiers.empty()) {
            line.dependency.specifiers = addon->releases_for(Version::parse(anchor->version));
        }
        if (addon == nullptr || addon->on_pypi) {
            requirements.push_back(requirement_text(line));
        }
    }
    return requirements;
}

bool is_wheel_address(const Build& build) { return has_text(build.requirement, "://"); }

} // namespace

const Build* build_of(std::string_view package, const BuildSet& builds) {
    const auto found = std::ranges::find(builds, package, &Build::package);
    return found != builds.end() ? *found : nullptr;
}

const Build* find_lender(const Build& build, const BuildSet& builds) {
    const auto lender = std::ranges::find_if(builds, [&](const Build* other) {
        return profile_of(other->product->framework).brings_its_libraries && other->cudnn.known() &&
               other->cudnn.major() == build.cudnn.major();
    });
    return build.os == Os::Windows && lender != builds.end() ? *lender : nullptr;
}

Strings wheels_for(const Build& build, const BuildSet& builds, const MachineFacts& site) {
    Strings pins;
    for (const auto& needed : find_lender(build, builds) != nullptr ? std::vector<Dependency>()
                                                                    : wheels_needed_by(build)) {
        pins.push_back(pin_wheel(needed.package, build, builds, site));
    }
    // pip would take the newest cuDNN of a range, which has dropped the older GPUs.
    const bool dropped =
        !site.capabilities.empty() && site.capabilities.front() < minimum_capability_of_cudnn({99});
    for (const auto& dependency : build.dependencies) {
        if (dropped && dependency.package.starts_with("nvidia-cudnn")) {
            pins.push_back(pin_wheel(dependency.package, build, builds, site));
        }
    }
    std::erase(pins, "");
    return pins;
}

std::vector<InstallPackages> installations_for(const PackagePlan& plan, const MachineFacts& site) {
    std::vector<InstallPackages> by_index;
    const auto add = [&](const Strings& options, const Strings& pins) {
        auto* group =
            find_first(by_index, [&](const auto& g) { return g.index_options == options; });
        for (const auto& pin : pins) {
            group = group != nullptr ? group : &by_index.emplace_back(InstallPackages{{}, options});
            add_once(group->packages, pin);
        }
    };
    for (const Build* build : plan.builds) {
        if (build->url.empty() && !build->is_compiled && !is_wheel_address(*build)) {
            add(variant_of(*build, plan.builds).options, {pin_of(*build, plan.builds)});
        }
    }
    add({}, passed_on(plan));
    for (const Build* build : plan.builds) {
        add(contains(build->options, "--find-links") ? build->options : Strings(), build->pins);
        add({}, wheels_for(*build, plan.builds, site));
    }
    // PyPI goes last, so that its packages do not satisfy another index's dependencies.
    std::ranges::stable_partition(by_index,
                                  [](const auto& group) { return !group.index_options.empty(); });
    for (const Build* build : plan.builds) {
        if (is_wheel_address(*build)) {
            by_index.push_back({{build->requirement}});
        }
    }
    return by_index;
}

} // namespace cudoctor
