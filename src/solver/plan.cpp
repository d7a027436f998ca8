#include "solver/plan.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fit/driver.hpp"
#include "solver/tailor.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

struct Solution {
    Version python;
    BuildSet builds;
};

/// Returns Python versions, the nearest to `present` first, or the newest first if it is unknown.
std::vector<Version> pythons_around(const Version& present) {
    std::vector<Version> pythons;
    for (const auto& build : known_builds()) {
        for (const Version& end : {build.first_python, build.last_python}) {
            if (end.known()) {
                add_once(pythons, end);
            }
        }
    }
    std::ranges::sort(pythons, {}, [&](const Version& python) {
        return std::pair(present.major() == 3 ? std::abs(python.minor() - present.minor()) : 0,
                         -python.minor());
    });
    return pythons;
}

/// Returns a sort key for a set. Table positions would not do: a release's builds vary by Python.
auto rank_of(const BuildSet& builds) {
    std::vector<std::pair<Version, Version>> rank;
    for (const Build* build : builds) {
        rank.emplace_back(Version::parse(build->version), build->cuda);
    }
    return rank;
}

/// Returns the minimum drivers for newer CUDA versions that still support this GPU, oldest first.
std::vector<Version> newer_drivers(const MachineFacts& site) {
    std::vector<Version> drivers;
    for (const auto& build : known_builds()) {
        const Version driver =
            build.cuda.known() ? minimum_driver_for(build.cuda, site.os) : Version();
        if (driver.known() && driver_is_too_old(site.driver, build.cuda, site.os) &&
            (site.capabilities.empty() ||
             !is_past_last_driver(driver, site.capabilities.front()))) {
            add_once(drivers, driver);
        }
    }
    std::ranges::sort(drivers);
    return drivers;
}

/// Returns the changes to try, ordered from the least effort for the user to the most.
std::vector<PlanAlternative> possible_alternatives(const Requests& requests,
                                                   const MachineFacts& site, Device device) {
    std::vector<PlanAlternative> alternatives;
    for (std::size_t i = requests.size(); i-- > 0;) {
        if (requests[i].is_constrained()) {
            alternatives.push_back({.free_request = i});
        }
    }
    const auto drivers = device == Device::Cuda ? newer_drivers(site) : std::vector<Version>();
    const auto pythons = site.python.known() ? pythons_around(site.python) : std::vector<Version>();
    for (const auto& driver : drivers) {
        alternatives.push_back({.driver = driver});
    }
    for (const auto& python : pythons) {
        alternatives.push_back({.python = python});
    }
    alternatives.push_back({.separate = true});
    if (site.os == Os::Windows) {
        alternatives.push_back({.wsl = true});
    } else if (site.glibc.known()) {
        alternatives.push_back({.glibc = {99}});
    }
    for (const auto& driver : drivers) {
        for (const auto& python : pythons) {
            alternatives.push_back({.driver = driver, .python = python});
        }
    }
    return alternatives;
}

/// Groups the requests by the framework that they run on.
std::vector<Requests> stacks_of(const Requests& requests) {
    std::vector<Requests> stacks;
    for (const auto& request : requests) {
        Requests* const stack = find_first(stacks, [&](const Requests& one) {
            return one.front().product->id == request.product->anchor;
        });
        (stack != nullptr ? *stack : stacks.emplace_back()).push_back(request);
    }
    return stacks;
}

class Solver {
public:
    PackagePlan make_plan(const Requests& requests, const MachineFacts& site) {
        if (requests.empty()) {
            return {.device = Device::Cpu, .python = site.python};
        }
        const bool has_gpu = !site.gpu.empty();
        PackagePlan plan{.device = Device::Cuda};
        auto solution = has_gpu ? solve(requests, site, Device::Cuda) : std::nullopt;
        if (!solution) {
            plan.device = Device::Cpu;
            solution = solve(requests, site, Device::Cpu);
        }
        if (MachineFacts trusting = site; !solution && has_gpu) {
            trusting.trusts_unconfirmed = true;
            plan.device = Device::Cuda;
            solution = solve(requests, trusting, Device::Cuda);
            plan.rests_on_a_guess = solution.has_value();
        }
        if (!solution) {
            return {.python = site.python,
                    .obstacle =
                        find_obstacle(requests, site, has_gpu ? Device::Cuda : Device::Cpu)};
        }
        plan.python = solution->python;
        plan.builds = solution->builds;
        MachineFacts chosen = site;
        chosen.python = plan.python;
        for (const auto& request : requests) {
            add_rejections(request, chosen, *plan.device, plan.builds, plan.rejections);
        }
        if (has_gpu && plan.device == Device::Cpu) {
            plan.obstacle = find_obstacle(requests, site, Device::Cuda);
        }
        return plan;
    }

private:
    /// Compiling takes hours, so any set of wheels is better than a set that needs it.
    std::optional<Solution> solve(const Requests& requests, MachineFacts site, Device device) {
        auto solution = solve_for_pythons(requests, site, device);
        site.may_compile = std::ranges::any_of(requests, [&](const Request& request) {
            return !solution &&
                   std::ranges::any_of(candidates_for(request, device), &Build::is_compiled);
        });
        return site.may_compile ? solve_for_pythons(requests, site, device) : solution;
    }

    std::optional<Solution> solve_for_pythons(const Requests& requests, MachineFacts site,
                                              Device device) {
        const bool needs_python =
            std::ranges::any_of(requests, [](const Request& r) { return !r.product->is_archive; });
        std::optional<Solution> best;
        for (const Version& python :
             site.python.known() || !needs_python ? std::vector{site.python} : pythons_around({})) {
            site.python = python;
            const auto builds = newest_set(requests, site, device, clashes_);
            if (builds && (!best || rank_of(*builds) > rank_of(best->builds))) {
                best = {python, *builds};
            }
        }
        return best;
    }

    /// Returns why a build cannot replace the one picked for its product.
    std::optional<Misfit> reject(const Build& build, const MachineFacts& site,
                                 const BuildSet& picked) {
        if (auto misfit = find_misfit(build, site)) {
            return misfit;
        }
        for (const Build* other : picked) {
            if (auto clash =
                    other->product != build.product ? clashes_.find(build, *other) : std::nullopt) {
                return Misfit{Misfit::Kind::Clash, std::move(*clash)};
            }
        }
        return std::nullopt;
    }

    /// Rejects each release newer than the picked one, with the reason of its closest build.
    void add_rejections(const Request& request, const MachineFacts& site, Device device,
                        const BuildSet& picked, std::vector<Rejection>& rejections) {
        const auto* own =
            find_first(picked, [&](const Build* b) { return b->product == request.product; });
        std::vector<Rejection> releases;
        for (const Build* build : candidates_for(request, device)) {
            if (own != nullptr && rank_of({build}) <= rank_of({*own})) {
                break;
            }
            const bool same_release =
                own != nullptr && Version::parse(build->version) == Version::parse((*own)->version);
            const std::string version = Version::parse(build->version).text();
            const auto misfit = reject(*build, site, picked);
            const Version cuda = same_release ? build->cuda : Version();
            if (!misfit || (own != nullptr && build->is_compiled) ||
                (same_release && misfit->kind == Misfit::Kind::System)) {
                continue;
            }
            if (releases.empty() || releases.back().versions[0] != version ||
                releases.back().cuda != cuda) {
                releases.push_back({request.product, {version}, cuda, *misfit});
            } else if (misfit->kind >= releases.back().misfit.kind) {
                releases.back().misfit = *misfit;
            }
        }
        for (auto& release : releases) {
            if (!rejections.empty() && rejections.back().product == release.product &&
                !release.cuda.known() && rejections.back().misfit.reason == release.misfit.reason) {
                append(rejections.back().versions, std::move(release.versions));
            } else {
                rejections.push_back(std::move(release));
            }
        }
    }

    Requests smallest_conflict(Requests requests, const MachineFacts& site, Device device) {
        for (std::size_t i = requests.size(); i-- > 0 && requests.size() > 1;) {
            Requests fewer = requests;
            fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
            if (!solve(fewer, site, device)) {
                requests = std::move(fewer);
            }
        }
        return requests;
    }

    bool try_alternative(PlanAlternative& alternative, Requests requests, MachineFacts site,
                         Device device) {
        if (alternative.separate) {
            const auto stacks = stacks_of(requests);
            return stacks.size() > 1 && std::ranges::all_of(stacks, [&](const Requests& stack) {
                       return solve(stack, site, device).has_value();
                   });
        }
        if (alternative.free_request) {
            requests[*alternative.free_request] = {requests[*alternative.free_request].product};
        }
        site = alternative.driver.known() ? site.with_driver(alternative.driver) : site;
        site.python = alternative.python.known() ? alternative.python : site.python;
        site.glibc = alternative.glibc.known() ? alternative.glibc : site.glibc;
        const auto solution = solve(requests, alternative.wsl ? site.in_wsl() : site, device);
        if (solution) {
            alternative.outcome = solution->builds;
            if (alternative.glibc.known()) {
                alternative.glibc =
                    (*std::ranges::max_element(alternative.outcome, {}, &Build::glibc))->glibc;
            }
        }
        return solution.has_value();
    }

    Obstacle find_obstacle(const Requests& requests, const MachineFacts& site, Device device) {
        Obstacle obstacle{.conflict = smallest_conflict(requests, site, device)};
        // The other requests are solvable, so test the last request's builds against their set.
        const Requests others(obstacle.conflict.begin(), obstacle.conflict.end() - 1);
        const auto solved = solve(others, site, device);
        add_rejections(obstacle.conflict.back(), site, device, solved ? solved->builds : BuildSet(),
                       obstacle.rejections);
        for (auto& alternative : possible_alternatives(requests, site, device)) {
            if (try_alternative(alternative, requests, site, device)) {
                obstacle.alternative = std::move(alternative);
                break;
            }
        }
        return obstacle;
    }

    Clashes clashes_;
};

} // namespace

PackagePlan make_plan(const Requests& requests, const MachineFacts& site) {
    PackagePlan plan = Solver().make_plan(requests, site);
    const BuildSet picked = plan.builds;
    for (std::size_t i = 0; i < picked.size(); ++i) {
        plan.storage.push_back(
            std::make_shared<const Build>(tailor(*picked[i], requests[i], picked, plan.python)));
        plan.builds[i] = plan.storage.back().get();
    }
    for (const auto& request : requests) {
        append(plan.storage, request.assumed);
    }
    return plan;
}

std::string requirement_text(const DependencyLine& line) {
    const std::string extras = line.extras.empty() ? "" : "[" + join(line.extras, ",") + "]";
    return line.dependency.package + extras + line.dependency.specifiers;
}

Message describe_rejection(const Rejection& rejection) {
    Message releases = Message::verbatim(rejection.versions.front());
    if (rejection.cuda.known()) {
        releases =
            Message("summary.for-cuda").with("version", releases).with("cuda", rejection.cuda);
    } else if (rejection.versions.size() > 1) {
        releases =
            Message("plan.range").with("first", rejection.versions.back()).with("last", releases);
    }
    return Message("plan.rejection")
        .with("product", rejection.product->title)
        .with("releases", releases)
        .with("reason", rejection.misfit.reason);
}

} // namespace cudoctor
