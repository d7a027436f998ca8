#include "solver/clashes.hpp"

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

std::string cudnn_range(const Build& build) {
    return ">=" + build.cudnn.text() + ",<" + std::to_string(build.cudnn.major() + 1);
}

/// Returns everything that the build requires of the environment, including its own version.
std::vector<Dependency> demands_of(const Build& build) {
    std::vector<Dependency> demands = build.dependencies;
    // The suffix of a framework's version may name its CUDA, but an add-on's is a release of its
    // own.
    const bool is_framework = build.product->anchor.empty();
    demands.push_back(
        {build.product->id,
         "==" + (is_framework ? Version::parse(build.version).text() : build.version)});
    append(demands, wheels_needed_by(build));
    // A process loads only one cuDNN per major version, even if no package owns the file. PyTorch
    // for Windows, for example, bundles its own.
    if (build.cudnn.known()) {
        const auto* pinned = find_first(build.dependencies, [](const Dependency& r) {
            return r.package.starts_with("nvidia-cudnn") && r.specifiers.starts_with("==");
        });
        const bool brings_own =
            pinned != nullptr || profile_of(build.product->framework).brings_its_libraries;
        demands.push_back(
            {"cuDNN " + std::to_string(build.cudnn.major()),
             brings_own ? "==" + build.cudnn.first(2).text() + ".*" : cudnn_range(build)});
    }
    return demands;
}

std::string name_of_build(const Build& build) { return build.product->title + " " + build.version; }

bool refuses_cuda_of(const Build& addon, const Build& anchor) {
    return addon.product->anchor == anchor.product->id &&
           !is_listed_cuda(addon.anchor_cudas, anchor.cuda);
}

std::optional<Message> find_anchor_cuda_clash(const Build& one, const Build& other) {
    if (refuses_cuda_of(one, other)) {
        return Message("plan.not-for-cuda").with("other", name_of_build(other));
    }
    if (refuses_cuda_of(other, one)) {
        return Message("plan.cuda-not-served").with("other", name_of_build(other));
    }
    return std::nullopt;
}

} // namespace

const std::vector<Dependency>& Clashes::demands(const Build& build) {
    const auto [place, is_new] = demands_.try_emplace(&build);
    if (is_new) {
        place->second = demands_of(build);
    }
    return place->second;
}

bool Clashes::overlap(const Dependency& one, const Dependency& other) {
    const auto [place, is_new] = overlaps_.try_emplace({one.specifiers, other.specifiers});
    if (is_new) {
        place->second = one.overlaps(other);
    }
    return place->second;
}

bool Clashes::exists(const Build* one, const Build* other) {
    const auto [place, is_new] = pairs_.try_emplace({one, other});
    if (is_new) {
        place->second = find(*one, *other).has_value();
    }
    return place->second;
}

std::optional<Message> Clashes::find(const Build& one, const Build& other) {
    if (one.product->is_archive || other.product->is_archive) {
        return std::nullopt; // An SDK's programs have their own process and folder.
    }
    // NVIDIA's wheels for two CUDA major versions install into the same folders.
    if (cuda_differs(one.cuda, other.cuda)) {
        return Message("plan.other-cuda")
            .with("cuda", one.cuda.first(1))
            .with("other", name_of_build(other))
            .with("other_cuda", other.cuda.first(1));
    }
    const auto& theirs = demands(other);
    for (const auto& mine : demands(one)) {
        for (const auto& their : theirs) {
            if (mine.package == their.package && !overlap(mine, their)) {
                if (one.product->anchor == mine.package || other.product->anchor == mine.package) {
                    return Message("plan.other-anchor").with("other", name_of_build(other));
                }
                return Message("plan.other-requirement")
                    .with("mine",
                          mine.package + (has_text(mine.package, " ") ? " " : "") + mine.specifiers)
                    .with("other", name_of_build(other))
                    .with("theirs", their.specifiers);
            }
        }
    }
    return find_anchor_cuda_clash(one, other);
}

std::vector<Dependency> wheels_needed_by(const Build& build) {
    std::vector<Dependency> wheels;
    for (const auto& id : contains(build.needs, "toolkit") ? Strings() : build.needs) {
        const Component* const component = find_component(id);
        const auto known = component != nullptr
                               ? wheels_of(*component, build.cuda.major(), build.os)
                               : std::vector<Wheel>();
        if (known.empty()) {
            continue;
        }
        // Since CUDA 12, a build may call functions that were added in its own minor version.
        const bool has_floor = id == "cudart" && build.cuda.major() >= 12;
        wheels.push_back({known.front().package, has_floor ? ">=" + build.cuda.text() : ""});
        if (id == "cudnn") {
            wheels.back().specifiers = cudnn_range(build);
        }
    }
    return wheels;
}

} // namespace cudoctor
