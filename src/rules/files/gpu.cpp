#include <algorithm>

#include "base/lists.hpp"
#include "fit/driver.hpp"
#include "fit/gpu.hpp"
#include "fit/requirements.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/rules.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

Findings check_cpu_build(const InspectedFile& file, const Snapshot& snapshot) {
    // For a GPU older than capability 7.0, there may be no GPU build to recommend.
    const auto gpus = snapshot.gpus_in_use();
    const bool usable_gpu = !gpus.empty() && std::ranges::all_of(gpus, [](const Gpu* gpu) {
        return !gpu->capabilities.empty() && gpu->capabilities.front() >= Version{7, 0};
    });
    if (!usable_gpu || !profile_of(file.build.product).has_cpu_builds) {
        return {};
    }
    return {{.code = Code::CpuOnlyBuild,
             .severity = Severity::Warning,
             .subject = file.name,
             .message = Message("inspect.cpu-only").with("name", file.name),
             .evidence = {found(describe_gpu(*gpus.front()))},
             .fix = other_build_fix(file)}};
}

/// An NVIDIA archive needs a matching toolkit, whereas a wheel installs its own dependencies.
std::optional<Finding> check_toolkits(const InspectedFile& file, const Snapshot& snapshot) {
    const Version& cuda = file.build.cuda;
    if (file.kind != FileKind::Archive || file.build.product.empty() || !cuda.known() ||
        snapshot.toolkits.empty()) {
        return std::nullopt;
    }
    Finding finding{
        .code = Code::ToolkitMismatch,
        .severity = Severity::Warning,
        .subject = file.name,
        .message =
            Message("inspect.no-toolkit").with("name", file.name).with("major", cuda.major()),
        .fix = other_build_fix(file)};
    for (const auto& toolkit : snapshot.toolkits) {
        if (!toolkit.version.known() || toolkit.version.major() == cuda.major()) {
            return std::nullopt;
        }
        finding.evidence.push_back(found(Message("inspect.toolkit")
                                             .with("version", toolkit.version)
                                             .with("path", toolkit.folder)));
    }
    return finding;
}

/// A driver does not drive a GPU that it has dropped, or one that came out after it.
std::optional<Finding> check_driver_installer(const InspectedFile& file, const Snapshot& snapshot) {
    const Version& driver = file.build.driver;
    for (const Gpu* gpu : driver.known() ? snapshot.gpus_in_use() : std::vector<const Gpu*>()) {
        if (driver_lacks_gpu(driver, *gpu, snapshot.system.os)) {
            const bool is_dropped = is_past_last_driver(driver, gpu->capabilities.back());
            const bool is_optional = file.build.product == toolkit_product;
            return Finding{
                .code = is_dropped ? Code::GpuTooOld : Code::GpuTooNew,
                .severity = is_optional ? Severity::Warning : Severity::Error,
                .subject = file.name,
                .message =
                    Message("driver.lacks-gpu").with("version", driver).with("gpu", gpu->name),
                .evidence = {found(describe_gpu(*gpu))},
                .fix = is_optional
                           ? Fix{{Message("inspect.fix-without-driver")}}
                           : driver_steps(snapshot,
                                          is_dropped ? Version()
                                                     : first_driver_for(*gpu, snapshot.system.os))};
        }
    }
    if (driver.known() && snapshot.driver.version.first(1) > driver.first(1)) {
        return Finding{.code = Code::DriverTooOld,
                       .severity = Severity::Note,
                       .subject = file.name,
                       .message = Message("inspect.older-driver")
                                      .with("version", driver)
                                      .with("present", snapshot.driver.version),
                       .fix = file.build.product == toolkit_product
                                  ? Fix{{Message("inspect.fix-without-driver")}}
                                  : Fix()};
    }
    return std::nullopt;
}

} // namespace

Findings check_file_gpu(const InspectedFile& file, const Snapshot& snapshot) {
    if (file.build.product == driver_product) {
        Findings findings;
        add(findings, check_driver_installer(file, snapshot));
        return findings;
    }
    if (file.build.device != Device::Cuda) {
        return file.build.device == Device::Cpu ? check_cpu_build(file, snapshot) : Findings();
    }
    const Requirements requirements = requirements_of(file);
    auto gpu = check_gpu_architecture(snapshot, requirements, file.name);
    auto driver = file.build.driver.known()
                      ? std::nullopt // It installs one that is new enough.
                      : check_driver_version(snapshot, requirements, file.name);
    if (gpu) {
        gpu->subject = file.name;
        if (gpu->fix.empty()) {
            gpu->fix = gpus_are_obsolete(snapshot) ? Fix{{Message("inspect.fix-use-cpu")}}
                                                   : other_build_fix(file);
        }
    }
    if (driver) {
        driver->subject = file.name;
        append(driver->fix, as_alternative(std::exchange(driver->fix, other_build_fix(file))));
    }
    const bool fails = gpu && gpu->severity == Severity::Error;
    Findings findings = combine_gpu_and_driver(std::move(gpu), std::move(driver));
    add(findings, fails ? std::nullopt : check_toolkits(file, snapshot));
    add(findings, fails ? std::nullopt : check_driver_installer(file, snapshot));
    return findings;
}

} // namespace cudoctor
