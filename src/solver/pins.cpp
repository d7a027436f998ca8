#include "solver/pins.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

std::vector<Requirement> demands_on(const std::string& package, const BuildSet& builds) {
    std::vector<Requirement> demands;
    for (const Build* build : builds) {
        append(demands, build->requirements);
        append(demands, wheels_needed_by(*build));
    }
    std::erase_if(demands, [&](const Requirement& r) { return r.package != package; });
    return demands;
}

/// A tried release that all of the set allows. Empty if a package pins one itself.
std::string pin_wheel(const std::string& package, const Build& build, const BuildSet& builds,
                      const MachineFacts& site) {
    const auto demands = demands_on(package, builds);
    if (std::ranges::any_of(demands,
                            [](const Requirement& r) { return r.specifiers.starts_with("=="); })) {
        return {};
    }
    const Component& component = *component_of_package(package);
    for (const auto& wheel : wheels_of(component, build.cuda.major(), build.os)) {
        const bool runs = component.id != "cudnn" || site.capabilities.empty() ||
                          site.capabilities.front() >= minimum_capability_of_cudnn(wheel.version);
        if (runs && std::ranges::all_of(demands, [&](const Requirement& r) {
                return r.allows(wheel.version.text());
            })) {
            return package + "==" + wheel.version.text();
        }
    }
    return {};
}

/// A companion that suits several releases of its anchor is not built for every CUDA of theirs, so
/// the anchor's index may end at an earlier one.
std::string pin_of(const Build& build, const BuildSet& builds) {
    const bool is_free = std::ranges::any_of(build.requirements, [&](const Requirement& r) {
        return r.package == build.product->anchor && r.pin().empty();
    });
    return is_free && !variant_of(build, builds).options.empty()
               ? build.package + "<=" + build.version
               : build.pin();
}

} // namespace

bool shares_torchs_libraries(const Build& build, const BuildSet& builds) {
    return build.os == Os::Windows && std::ranges::any_of(builds, [&](const Build* other) {
               return other->product->id == "torch" && other->cudnn.known() &&
                      other->cudnn.major() == build.cudnn.major();
           });
}

Strings wheels_for(const Build& build, const BuildSet& builds, const MachineFacts& site) {
    Strings pins;
    for (const auto& needed : shares_torchs_libraries(build, builds) ? std::vector<Requirement>()
                                                                     : wheels_needed_by(build)) {
        pins.push_back(pin_wheel(needed.package, build, builds, site));
    }
    // pip would take the newest cuDNN of a range, which has dropped the older GPUs.
    const bool dropped =
        !site.capabilities.empty() && site.capabilities.front() < minimum_capability_of_cudnn({99});
    for (const auto& requirement : build.requirements) {
        if (dropped && requirement.package.starts_with("nvidia-cudnn")) {
            pins.push_back(pin_wheel(requirement.package, build, builds, site));
        }
    }
    std::erase(pins, "");
    return pins;
}

std::vector<Strings> install_arguments(const PackagePlan& plan, const MachineFacts& site) {
    std::vector<std::pair<Strings, Strings>> by_index; // Options, and what comes from there.
    const auto add = [&](const Strings& options, const Strings& pins) {
        auto* group = find_first(by_index, [&](const auto& g) { return g.first == options; });
        for (const auto& pin : pins) {
            group = group != nullptr ? group : &by_index.emplace_back(options, Strings());
            add_once(group->second, pin);
        }
    };
    for (const Build* build : plan.builds) {
        add(variant_of(*build, plan.builds).options,
            build->url.empty() ? Strings{pin_of(*build, plan.builds)} : Strings());
    }
    for (const Build* build : plan.builds) {
        add(contains(build->options, "--find-links") ? build->options : Strings(), build->pins);
        add({}, wheels_for(*build, plan.builds, site));
    }
    // PyPI last: what it brings would otherwise count as a dependency of another build.
    std::ranges::stable_partition(by_index, [](const auto& group) { return !group.first.empty(); });
    std::vector<Strings> commands;
    for (auto& [options, pins] : by_index) {
        append(pins, options);
        commands.push_back(std::move(pins));
    }
    return commands;
}

} // namespace cudoctor
