// These rules judge an installed build against the machine, and offer another one.
#include "base/lists.hpp"
#include "fit/requirements.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

void offer_build_for_gpu(const Snapshot& snapshot, const Consumer& consumer, Finding& finding) {
    if (gpus_are_obsolete(snapshot) && !consumer.is_native()) {
        finding.message =
            Message("gpu.obsolete").with("gpu", finding.subject).with("framework", consumer.title);
        std::erase_if(finding.evidence,
                      [](const Evidence& e) { return e.kind == Evidence::Kind::Needs; });
        finding.evidence.push_back(
            because(Message("gpu.below-cudnn").with("capability", oldest_usable_capability())));
    }
    if (finding.fix.empty()) {
        finding.fix = gpu_build_steps(snapshot, consumer);
    }
    if (finding.fix.empty()) {
        finding.fix = finding.code == Code::GpuTooOld ? cpu_build_steps(snapshot, consumer)
                                                      : Fix{choose_build_step(snapshot, consumer)};
    }
}

void offer_build_for_driver(const Snapshot& snapshot, const Consumer& consumer, Finding& finding) {
    if (const auto build = pick_gpu_build(snapshot, consumer, AllowedChanges::None)) {
        const Fix swap = replace_steps(snapshot, consumer, *build);
        append(finding.fix, finding.fix.empty() ? swap : as_alternative(swap));
    } else if (finding.fix.empty()) {
        finding.fix = cpu_build_steps(snapshot, consumer);
    }
}

} // namespace

std::optional<Finding> check_processor(const Snapshot& snapshot, const Consumer& consumer) {
    auto finding =
        check_avx(snapshot.system, {.avx = consumer.needs_avx}, consumer.title,
                  consumer.profile().without_avx.value_or(
                      Message("fix.build-without-avx").with("framework", consumer.title)));
    if (finding) {
        finding->subject = consumer.package.empty() ? consumer.module : consumer.package;
    }
    return finding;
}

Findings check_gpu_and_driver(const Snapshot& snapshot, const Consumer& consumer) {
    const Requirements requirements = requirements_of(consumer, snapshot.system.os);
    auto gpu = check_gpu_architecture(snapshot, requirements, consumer.title);
    auto driver = check_driver_version(snapshot, requirements, consumer.title);
    if (gpu) {
        offer_build_for_gpu(snapshot, consumer, *gpu);
    }
    if (driver) {
        offer_build_for_driver(snapshot, consumer, *driver);
    }
    return combine_gpu_and_driver(std::move(gpu), std::move(driver));
}

} // namespace cudoctor
