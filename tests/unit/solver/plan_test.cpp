#include "solver/plan.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "random_machines.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// Judges a build without the solver, by `check`'s rules and what pip and the libraries refuse.
bool works_on_gpu(const Build& build, Snapshot machine) {
    const Version& capability = machine.gpus[0].capabilities[0];
    const Version& python = machine.python->version;
    if (!build.cuda.known() || build.os != machine.system.os ||
        build.glibc > machine.system.glibc || python < build.first_python ||
        python > build.last_python || capability < build.oldest_gpu ||
        (build.newest_gpu.known() && capability > build.newest_gpu) ||
        (build.cudnn.known() && capability < minimum_capability_of_cudnn(build.cudnn))) {
        return false;
    }
    machine.consumers = {installed(build)};
    return diagnose(machine).empty();
}

using Rank = std::vector<std::pair<Version, Version>>;

Rank rank_of(const BuildSet& builds) {
    Rank rank;
    for (const Build* build : builds) {
        rank.emplace_back(Version::parse(build->version), build->cuda);
    }
    return rank;
}

void brute_force(const std::vector<BuildSet>& working, BuildSet& set, Rank& best) {
    static Clashes clashes;
    if (set.size() == working.size()) {
        best = std::max(best, rank_of(set));
        return;
    }
    for (const Build* build : working[set.size()]) {
        if (std::ranges::none_of(
                set, [&](const Build* other) { return clashes.exists(build, other); })) {
            set.push_back(build);
            brute_force(working, set, best);
            set.pop_back();
        }
    }
}

Requests random_requests(std::mt19937& random) {
    Requests requests;
    for (const std::size_t count = 1 + random() % 2; requests.size() < count;) {
        const Build& build = any_of(random, known_builds());
        if (!build.product->framework.empty() &&
            (requests.empty() || requests[0].product != build.product)) {
            const auto comparison = any_of<std::string>(random, {"", "", ">=", "<"});
            requests.push_back(
                {build.product,
                 comparison.empty() ? "" : comparison + Version::parse(build.version).text()});
        }
    }
    return requests;
}

TEST(Plan, PassesTheRulesAndNothingNewerDoes) {
    std::mt19937 random(5);
    int on_gpu = 0;
    for (int round = 0; round < 150; ++round) {
        Snapshot machine = random_machine(random);
        machine.system.lacks_avx = random() % 10 == 0;
        machine.system.glibc = random() % 5 == 0 ? Version{2, 17} : Version{2, 35};
        const Requests requests = random_requests(random);
        std::vector<BuildSet> working;
        for (const auto& request : requests) {
            working.emplace_back();
            for (const auto& build : known_builds()) {
                if (request.allows(build) && works_on_gpu(build, machine)) {
                    working.back().push_back(&build);
                }
            }
        }
        BuildSet set;
        Rank best;
        brute_force(working, set, best);
        const PackagePlan plan = make_plan(requests, facts_of(machine));
        const bool uses_gpu = plan.device == Device::Cuda && !plan.rests_on_a_guess;
        ASSERT_TRUE((uses_gpu ? rank_of(plan.builds) : Rank()) == best)
            << round << ' ' << requests[0].text();
        for (const Build* build : plan.rests_on_a_guess ? BuildSet() : plan.builds) {
            machine.consumers.push_back(installed(*build));
        }
        for (const auto& finding : diagnose(machine)) {
            ASSERT_TRUE(!uses_gpu && finding.severity != Severity::Error) << round;
        }
        on_gpu += uses_gpu ? 1 : 0;
    }
    EXPECT_GT(on_gpu, 20);
}

TEST(Plan, ARemedyWorksAndIsNoDriverThatTheGpuCannotGet) {
    std::mt19937 random(6);
    int drivers = 0;
    for (int round = 0; round < 150; ++round) {
        Snapshot machine = random_machine(random);
        const Requests requests = random_requests(random);
        const PackagePlan plan = make_plan(requests, facts_of(machine));
        if (!plan.obstacle || !plan.obstacle->alternative ||
            !plan.obstacle->alternative->driver.known()) {
            continue;
        }
        const PlanAlternative& alternative = *plan.obstacle->alternative;
        const Version last = generation_of(machine.gpus[0].capabilities[0]).last_driver;
        ASSERT_TRUE(!last.known() || alternative.driver.major() < last.major() + 5) << round;
        machine.driver.version = alternative.driver;
        machine.driver.cuda_level = cuda_level_of_driver(alternative.driver, machine.system.os);
        machine.python->version =
            alternative.python.known() ? alternative.python : machine.python->version;
        for (const Build* build : alternative.outcome) {
            ASSERT_TRUE(works_on_gpu(*build, machine)) << round;
        }
        ++drivers;
    }
    EXPECT_GT(drivers, 5);
}

TEST(Dependency, TwoRangesOverlapIfAVersionIsInBoth) {
    const auto overlap = [](const char* one, const char* other) {
        return Dependency{"a", one}.overlaps({"a", other});
    };
    EXPECT_TRUE(overlap("==9.5.*", "==9.5.1.17"));
    EXPECT_TRUE(overlap(">1.2", "<1.2.1"));
    EXPECT_TRUE(overlap("<2", "<3"));
    EXPECT_TRUE(overlap("<=2", ">=2"));
    EXPECT_FALSE(overlap("<2", ">=2.0"));
    EXPECT_FALSE(overlap("~=0.3.1", ">=0.4"));
}

} // namespace
} // namespace cudoctor
