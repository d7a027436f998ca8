// Checks each pick against the machine, and against the indexes that are to supply it.
#include "base/lists.hpp"
#include "fit/requirements.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/pins/rules.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"
#include "solver/offers.hpp"
#include "solver/picks.hpp"

namespace cudoctor {
namespace {

std::string title_of(const Pick& pick) {
    return std::string(trim(pick.pin.dependency.package + " " + pick.version()));
}

FixStep plan_step(const Pick& pick) {
    return {Message("pins.ask-plan"),
            Manual{{"cudoctor", "plan", pick.pin.dependency.package, "--format", "requirements"}}};
}

/// The tables are sure only of a listed release, and a range may hold one that they lack.
std::optional<Finding> check_installable(const Pick& pick, const Snapshot& snapshot) {
    const Version python = snapshot.python.value().version.first(2);
    Finding finding{.code = Code::WheelIncompatible,
                    .severity =
                        pick.pin.dependency.pin().empty() ? Severity::Warning : Severity::Error,
                    .subject = pick.pin.dependency.package,
                    .message = Message("pins.no-wheel").with("package", title_of(pick)),
                    .evidence = {describe_pin(pick.pin)},
                    .fix = {plan_step(pick)}};
    if (pick.is_for_other_system) {
        finding.severity = Severity::Warning;
        finding.evidence.push_back(
            because(Message("plan.no-build")
                        .with("os", snapshot.system.os == Os::Windows ? "Windows" : "Linux")));
        return finding;
    }
    if (!pick.build || pick.build->is_compiled || pick.build->product->is_sampled) {
        return std::nullopt;
    }
    const Build& build = *pick.build;
    if (!suits_python(build, python)) {
        finding.evidence.push_back(contrast(
            "python", build.first_python.text() + " - " + build.last_python.text(), python.text()));
        return finding;
    }
    if (snapshot.system.glibc.known() && snapshot.system.glibc < build.glibc) {
        finding.evidence.push_back(contrast_glibc(build.glibc, snapshot.system.glibc));
        return finding;
    }
    return std::nullopt;
}

/// A list from `pip freeze` names no index, although its environment works. So this only warns.
std::optional<Finding> check_index(const Pick& pick, const Snapshot& snapshot) {
    if (!pick.is_on_no_index && !pick.pin.has_idle_index) {
        return std::nullopt;
    }
    Finding finding{.code = Code::DownloadFailed,
                    .severity = Severity::Warning,
                    .subject = pick.pin.dependency.package,
                    .message = Message("pins.on-no-index").with("package", title_of(pick)),
                    .evidence = {describe_pin(pick.pin)},
                    .fix = {plan_step(pick)}};
    const Consumer* const consumer = snapshot.consumer_of_package(finding.subject);
    const Strings options = consumer != nullptr && consumer->device != Device::Unknown
                                ? installed_build(snapshot, *consumer).options
                                : Strings();
    if (pick.pin.has_idle_index) {
        finding.message = Message("pins.idle-index");
        finding.fix = {{Message("pins.own-line")}};
    } else if (!options.empty()) {
        finding.fix = {{{}, InstallPackages{.index_options = options}}};
    }
    return finding;
}

Findings check_on_gpu(const Pick& pick, const Consumer& consumer, const Snapshot& snapshot) {
    const Requirements needs = pick.build ? requirements_of(*pick.build)
                                          : Requirements{.uses_gpu = true,
                                                         .cuda = consumer.cuda,
                                                         .parts = {GpuPart()},
                                                         .code_unseen = true};
    auto gpu = check_gpu_architecture(snapshot, needs, title_of(pick));
    auto driver = check_driver_version(snapshot, needs, title_of(pick));
    const Fix other_build = gpu || driver ? gpu_build_steps(snapshot, consumer) : Fix();
    if (gpu && gpu->fix.empty()) {
        gpu->fix = other_build.empty() ? Fix{plan_step(pick)} : other_build;
    }
    if (driver &&
        (driver->fix.empty() || pick_gpu_build(snapshot, consumer, AllowedChanges::None))) {
        append(driver->fix,
               driver->fix.empty() ? Fix{plan_step(pick)} : as_alternative(other_build));
    }
    return combine_gpu_and_driver(std::move(gpu), std::move(driver));
}

Findings check_framework(const Pick& pick, const Consumer& consumer, const Snapshot& snapshot) {
    Findings findings =
        consumer.device == Device::Cuda ? check_on_gpu(pick, consumer, snapshot) : Findings();
    if (auto cpu_only = check_cpu_only_build(snapshot, consumer)) {
        cpu_only->evidence.front() =
            because(pick.index.empty() && !pick.pin.from_conda
                        ? Message("pins.cpu-from-pypi").with("package", title_of(pick))
                        : Message("pins.cpu-build").with("package", title_of(pick)));
        findings.push_back(std::move(*cpu_only));
    }
    if (pick.build) {
        add(findings, check_avx(snapshot.system, requirements_of(*pick.build), title_of(pick),
                                Message("inspect.fix-no-avx")));
    }
    for (auto& finding : findings) {
        finding.consumer = consumer.id;
        finding.evidence.insert(finding.evidence.begin(), describe_pin(pick.pin));
    }
    return findings;
}

/// A wheel of cuDNN or TensorRT may have dropped a GPU that the framework still runs on.
std::optional<Finding> check_library(const Package& package, const Snapshot& snapshot) {
    const Component* const component = component_of_package(package.name);
    const Version release = Version::parse(package.version);
    if (component == nullptr || !release.known() || !snapshot.has_cuda_build()) {
        return std::nullopt;
    }
    auto finding = check_gpu_architecture(
        snapshot, {.uses_gpu = true, .parts = {part_of_library(component->id, release)}},
        package.title());
    if (finding && finding->fix.empty()) {
        const Version limit = first_release_without(
            component->id, snapshot.gpus_in_use().front()->capabilities.back());
        finding->severity = Severity::Warning;
        finding->fix = {{{}, InstallPackages{{package.name + "<" + limit.text()}}}};
    }
    return finding;
}

} // namespace

Findings check_picks_on_machine(const PinsDiagnosis& pins) {
    const Snapshot& snapshot = pins.snapshot;
    Findings findings;
    for (const auto& pick : pins.picks) {
        add(findings, check_index(pick, snapshot));
        const Consumer* const consumer = snapshot.consumer_of_package(pick.pin.dependency.package);
        if (auto finding = check_installable(pick, snapshot)) {
            findings.push_back(std::move(*finding));
        } else if (consumer != nullptr) {
            append(findings, check_framework(pick, *consumer, snapshot));
        }
    }
    for (const auto& package : snapshot.python.value().packages) {
        if (std::ranges::count(findings, Code::GpuTooOld, &Finding::code) == 0) {
            add(findings, check_library(package, snapshot));
        }
    }
    return findings;
}

} // namespace cudoctor
