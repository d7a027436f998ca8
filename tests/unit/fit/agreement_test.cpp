// `check`, `inspect`, `plan` and `check --on` must give one answer for any build and machine.
#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include "fit/companions.hpp"
#include "fit/requirements.hpp"
#include "random_machines.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"
#include "solver/plan.hpp"

namespace cudoctor {
namespace {

using Answer = std::set<std::pair<std::string_view, std::string_view>>;

Answer verdict_of(const Findings& findings) {
    Answer verdict;
    for (const auto& finding : findings) {
        if (finding.code == Code::CpuLacksAvx) { // `check` then looks no further.
            return {{name_of(finding.code), name_of(finding.severity)}};
        }
        if (finding.code == Code::GpuTooOld || finding.code == Code::GpuTooNew ||
            finding.code == Code::DriverTooOld) {
            verdict.emplace(name_of(finding.code), name_of(finding.severity));
            verdict.merge(verdict_of(finding.consequences));
        }
    }
    const std::pair<std::string_view, std::string_view> avx{"cpu-lacks-avx", "error"};
    return verdict.contains(avx) ? Answer{avx} : verdict;
}

bool fails(const Answer& verdict) {
    return std::ranges::count(verdict, "error", &Answer::value_type::second) > 0;
}

InspectedFile file_of(const Build& build, bool is_read) {
    InspectedFile file{
        .name = "file",
        .kind = build.product->is_archive ? FileKind::Sdk : FileKind::Wheel,
        .name_only = !is_read,
        .build = {.product = build.product->is_archive ? "paddle" : build.product->id,
                  .package = build.product->is_archive ? "" : build.package,
                  .version = build.version,
                  .os = build.os,
                  .device = Device::Cuda,
                  .cuda = build.cuda,
                  .cudnn = build.cudnn,
                  .avx = build.product->needs_avx}};
    if (is_read) {
        file.libraries = {{.targets = build.targets}};
        file.code = {"library", build.targets};
    }
    return file;
}

Answer by_check(const Build& build, Snapshot machine) {
    machine.consumers = {installed(build)};
    return verdict_of(diagnose(machine));
}

Answer by_inspect(const Build& build, const Snapshot& machine, bool is_read) {
    return verdict_of(assess({{file_of(build, is_read)}}, {machine}).findings);
}

Answer by_site(const Build& build, const Snapshot& machine) {
    Requirements needs = requirements_of_program(file_of(build, true), false);
    needs.parts.clear(); // A manifest keeps only the ranges.
    return verdict_of(
        judge_site({.needs = needs, .manifest = BundleManifest{.needs = needs}}, machine, {})
            .findings);
}

bool by_plan(const Build& build, const Snapshot& machine) {
    MachineFacts facts = facts_of(machine);
    facts.python = facts.glibc = {};
    return !find_misfit(build, facts);
}

/// Returns a random machine, which may lack AVX and may have a second, hidden GPU.
Snapshot any_machine(std::mt19937& random) {
    Snapshot machine = random_machine(random);
    machine.system.lacks_avx = random() % 10 == 0;
    if (random() % 3 == 0) {
        machine.gpus.push_back(random_machine(random).gpus.front());
        machine.gpus.back().visible = false;
    }
    return machine;
}

const Build& any_gpu_build(std::mt19937& random, Os os, bool (*wanted)(const Build&)) {
    for (;;) {
        if (const Build& build = any_of(random, known_builds());
            build.os == os && build.cuda.known() && wanted(build)) {
            return build;
        }
    }
}

TEST(Agreement, OnABuildWhoseCodeWasRead) {
    std::mt19937 random(15);
    std::set<Answer> seen;
    for (int round = 0; round < 400; ++round) {
        const Snapshot machine = any_machine(random);
        Build build = any_gpu_build(random, machine.system.os, [](const Build& one) {
            return !one.targets.empty() && !one.product->framework.empty();
        });
        if (random() % 2 == 0) {
            build.targets.push_back({true, build.targets.back().architecture});
        }
        SCOPED_TRACE(std::to_string(round) + " " + build.pin());
        const Answer verdict = by_check(build, machine);
        ASSERT_EQ(by_inspect(build, machine, true), verdict);
        ASSERT_EQ(by_site(build, machine), verdict);
        ASSERT_EQ(by_plan(build, machine), verdict.empty());
        seen.insert(verdict);
    }
    EXPECT_GE(seen.size(), 7U);
}

TEST(Agreement, OnABuildThatOnlyTheTablesDescribe) {
    std::mt19937 random(16);
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        const Snapshot machine = any_machine(random);
        const Build& build =
            any_gpu_build(random, machine.system.os, [](const Build&) { return true; });
        SCOPED_TRACE(std::to_string(round) + " " + build.pin());
        const Answer named = by_inspect(build, machine, false);
        ASSERT_EQ(by_plan(build, machine), named.empty());
        if (!build.product->is_archive && !build.unconfirmed) {
            // A name can only say less than the installed files, and must never say more.
            const Answer checked = by_check(build, machine);
            ASSERT_EQ(checked.empty(), named.empty());
            ASSERT_TRUE(build.targets.empty() || !fails(named) || fails(checked));
        }
        refused += named.empty() ? 0 : 1;
    }
    EXPECT_TRUE(refused > 200 && refused < 900) << refused;
}

TEST(Agreement, OnTheCompanionsOfAPlan) {
    std::mt19937 random(17);
    int pairs = 0;
    for (int round = 0; round < 30; ++round) {
        const Product* const companion =
            find_product(round % 2 == 0 ? "torchvision" : "torchaudio");
        const PackagePlan plan =
            make_plan({{find_product("torch")}, {companion}}, facts_of(random_machine(random)));
        if (plan.device) {
            const auto release = [](const Build* build) {
                return Release{build->package, build->version, build->dependencies};
            };
            ASSERT_FALSE(judge_companion(*find_companion(companion->id), release(plan.builds[1]),
                                         release(plan.builds[0])))
                << round;
            ++pairs;
        }
    }
    EXPECT_GT(pairs, 15);
}

} // namespace
} // namespace cudoctor
