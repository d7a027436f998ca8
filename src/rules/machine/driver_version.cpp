#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

/// Minor-version compatibility covers cubins only: PTX needs a driver as new as its toolkit.
bool depends_on_ptx(const Snapshot& snapshot, const Framework& framework) {
    const auto gpus = gpus_in_use(snapshot);
    return !framework.targets.empty() && !gpus.empty() &&
           std::ranges::all_of(gpus, [&](const Gpu* gpu) {
               return gpu->capabilities.size() == 1 &&
                      judge_targets(framework.targets, gpu->capabilities.front()) == CodeFit::Ptx;
           });
}

bool no_such_driver_exists(const Snapshot& snapshot, const Version& minimum) {
    const auto gpus = gpus_in_use(snapshot);
    return !gpus.empty() && std::ranges::all_of(gpus, [&](const Gpu* gpu) {
        const Version last = gpu->capabilities.empty()
                                 ? Version()
                                 : generation_of(gpu->capabilities.back()).last_driver;
        return last.known() && last.major() / 10 < minimum.major() / 10;
    });
}

} // namespace

std::optional<Finding> check_driver_version(const Snapshot& snapshot, const Framework& framework) {
    const Driver& driver = snapshot.driver;
    const Os os = snapshot.system.os;
    // A stub, or a driver's files on a machine without a card, report a level too.
    if (framework.device != Device::Cuda || snapshot.gpus.empty() ||
        snapshot.gpus.front().source == GpuSource::Pci) {
        return std::nullopt;
    }
    const bool ptx_too_new = driver.cuda_level.known() && driver.cuda_level < framework.cuda &&
                             depends_on_ptx(snapshot, framework);
    if (!ptx_too_new && !driver_is_too_old(driver.version, driver.cuda_level, framework.cuda, os)) {
        return std::nullopt;
    }
    const Version minimum =
        ptx_too_new ? full_driver_for(framework.cuda, os) : minimum_driver_for(framework.cuda, os);
    Finding finding{
        .code = Code::DriverTooOld,
        .subject =
            driver.version.known() ? driver.version.text() : "CUDA " + driver.cuda_level.text(),
        .message = Message("driver.too-old")
                       .with("framework", framework.title)
                       .with("cuda", framework.cuda),
        .evidence = {found(Message("driver.installed").with("driver", describe_driver(driver)))}};
    if (minimum.known()) {
        finding.evidence.push_back(needs(Message("driver.minimum").with("version", minimum)));
    }
    if (ptx_too_new) {
        finding.evidence.push_back(because(Message("driver.ptx-too-new")));
    }
    const auto build = pick_gpu_build(snapshot, framework, AllowedChanges::None);
    if (no_such_driver_exists(snapshot, minimum)) {
        finding.evidence.push_back(because(Message("driver.none-newer")));
        finding.fix = build ? replace_steps(snapshot, framework, *build)
                            : cpu_build_steps(snapshot, framework);
        return finding;
    }
    finding.fix = driver_steps(snapshot, minimum);
    if (build) {
        append(finding.fix, as_alternative(replace_steps(snapshot, framework, *build)));
    }
    return finding;
}

} // namespace cudoctor
