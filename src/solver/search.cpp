#include "solver/search.hpp"

#include <algorithm>

#include "fit/companions.hpp"

namespace cudoctor {
namespace {

/// Drops builds that clash with every choice of another request. Returns false if a list empties.
bool narrow(std::vector<BuildSet>& choices, Clashes& clashes) {
    for (bool changed = true; changed;) {
        changed = false;
        for (auto& mine : choices) {
            const auto is_lonely = [&](const Build* build) {
                return std::ranges::any_of(choices, [&](const BuildSet& theirs) {
                    return &theirs != &mine && std::ranges::all_of(theirs, [&](const Build* other) {
                        return clashes.exists(build, other);
                    });
                });
            };
            changed = std::erase_if(mine, is_lonely) > 0 || changed;
            if (mine.empty()) {
                return false;
            }
        }
    }
    return true;
}

std::optional<BuildSet> choose(std::vector<BuildSet> choices, std::size_t next, Clashes& clashes) {
    if (!narrow(choices, clashes)) {
        return std::nullopt;
    }
    if (next == choices.size()) {
        BuildSet set;
        for (const auto& only : choices) {
            set.push_back(only.front());
        }
        return set;
    }
    for (const Build* build : BuildSet(choices[next])) {
        choices[next] = {build};
        if (auto set = choose(choices, next + 1, clashes)) {
            return set;
        }
    }
    return std::nullopt;
}

bool serves(const Build& build, Device device) {
    if (build.product->anchor.empty()) {
        return build.cuda.known() == (device == Device::Cuda);
    }
    return build.anchor_cudas.empty() ||
           std::ranges::any_of(build.anchor_cudas, [&](const std::string& cuda) {
               return (cuda == "cpu") == (device == Device::Cpu);
           });
}

} // namespace

bool Request::allows(const Build& build) const {
    if (build.product != product || (only_confirmed && build.unconfirmed)) {
        return false;
    }
    if (build.cuda.known() && (only_cpu || build.cuda.first(cuda.size()) != cuda)) {
        return false;
    }
    // A request for 2.4.2 means each of Paddle's builds of it, such as 2.4.2.post117.
    const bool post_counts =
        has_text(specifiers, ".post") || (!product->anchor.empty() && build.package == product->id);
    const std::string_view release =
        post_counts ? std::string_view(build.version) : before(build.version, ".post");
    const std::string_view variant = after(specifiers, "+");
    const std::string own_variant = build.cuda.known() ? variant_for_cuda(build.cuda) : "cpu";
    return (package.empty() || package == build.package) &&
           (variant.empty() || !product->anchor.empty() || variant == own_variant) &&
           (specifiers.empty() || Dependency{product->id, specifiers}.allows_any_build_of(release));
}

std::string Request::text() const {
    std::string extra = only_cpu ? "[cpu]" : "";
    if (cuda.known()) {
        extra = "[cuda" + cuda.text() + "]";
    }
    return (package.empty() ? product->id : package) + extra + specifiers;
}

const Build* anchor_in(const BuildSet& set, const Build& build) {
    const auto anchor = std::ranges::find(set, build.product->anchor,
                                          [](const Build* b) { return b->product->id; });
    return anchor != set.end() ? *anchor : nullptr;
}

const Build& variant_of(const Build& build, const BuildSet& set) {
    const Build* const anchor = build.is_apart ? nullptr : anchor_in(set, build);
    return *(anchor != nullptr ? anchor : &build);
}

BuildSet candidates_for(const Request& request, Device device) {
    BuildSet candidates;
    const auto consider = [&](const Build& build) {
        if (request.allows(build) && serves(build, device)) {
            candidates.push_back(&build);
        }
    };
    for (const auto& build : request.assumed) {
        consider(*build);
    }
    std::ranges::for_each(known_builds(), consider);
    return candidates;
}

std::optional<BuildSet> newest_set(const Requests& requests, const MachineFacts& site,
                                   Device device, Clashes& clashes) {
    std::vector<BuildSet> choices;
    for (const auto& request : requests) {
        choices.push_back(candidates_for(request, device));
        std::erase_if(choices.back(), [&](const Build* build) {
            return build->os != site.os || (build->is_compiled && !site.may_compile) ||
                   find_misfit(*build, site).has_value();
        });
    }
    return choose(std::move(choices), 0, clashes);
}

} // namespace cudoctor
