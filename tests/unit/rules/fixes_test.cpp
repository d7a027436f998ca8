#include <gtest/gtest.h>

#include "random_machines.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

Snapshot with_any_build(std::mt19937& random) {
    Snapshot snapshot = random_machine(random);
    while (snapshot.consumers.empty()) {
        if (const Build& build = any_of(random, known_builds());
            !build.product->framework.empty()) {
            snapshot.consumers = {installed(build)};
        }
    }
    return snapshot;
}

TEST(Fixes, ABuildThatIsOfferedRaisesNoFinding) {
    std::mt19937 random(3);
    int offered = 0;
    for (int round = 0; round < 1000; ++round) {
        Snapshot snapshot = with_any_build(random);
        if (const auto build =
                pick_gpu_build(snapshot, snapshot.consumers[0], AllowedChanges::None)) {
            snapshot.consumers = {installed(*build)};
            ASSERT_TRUE(diagnose(snapshot).empty())
                << round << ' ' << build->package << build->version;
            ++offered;
        }
    }
    EXPECT_GT(offered, 200);
}

TEST(Fixes, EveryRootHasOneAndNoneIsADriverThatDoesNotExist) {
    std::mt19937 random(4);
    int updates = 0;
    for (int round = 0; round < 1000; ++round) {
        const Snapshot snapshot = with_any_build(random);
        const Version last = generation_of(snapshot.gpus[0].capabilities[0]).last_driver;
        for (const auto& finding : diagnose(snapshot)) {
            ASSERT_FALSE(finding.fix.empty()) << round;
            ASSERT_FALSE(finding.fix[0].text.in(Language::Chinese).empty());
            const bool update = finding.fix[0].text.id().starts_with("fix.driver-");
            ASSERT_FALSE(update && last.known() && snapshot.driver.version >= last) << round;
            updates += update ? 1 : 0;
        }
    }
    EXPECT_GT(updates, 30);
}

} // namespace
} // namespace cudoctor
