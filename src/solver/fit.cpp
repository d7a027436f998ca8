#include "solver/fit.hpp"

#include "fit/driver.hpp"
#include "fit/gpu.hpp"
#include "fit/platform.hpp"
#include "fit/requirements.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

using Kind = Misfit::Kind;

std::optional<Misfit> find_gpu_misfit(const Requirements& needs, const MachineFacts& site) {
    for (const auto& capability : site.capabilities) {
        const GpuVerdict verdict = judge_capability(needs, capability);
        const bool unconfirmed = verdict.part != nullptr && !verdict.part->decisive;
        if (!verdict.fits() && !(unconfirmed && site.trusts_unconfirmed)) {
            return Misfit{verdict.fit == CodeFit::GpuTooOld ? Kind::GpuTooOld : Kind::GpuTooNew,
                          unconfirmed ? Message("plan.no-code-known").with("capability", capability)
                                      : Message("plan.no-code").with("capability", capability)};
        }
    }
    return std::nullopt;
}

std::optional<Misfit> find_unwanted(const Build& build, const MachineFacts& site) {
    for (const auto& wanted : site.wanted) {
        for (const auto& own : build.dependencies) {
            if (own.package == wanted.package && !own.overlaps(wanted)) {
                return Misfit{Kind::Clash, Message("plan.other-wish")
                                               .with("mine", own.package + own.specifiers)
                                               .with("wanted", wanted.package + wanted.specifiers)};
            }
        }
    }
    return std::nullopt;
}

} // namespace

Version MachineFacts::last_driver() const {
    return capabilities.empty() ? Version() : generation_of(capabilities.front()).last_driver;
}

MachineFacts MachineFacts::with_driver(const Version& version) const {
    MachineFacts site = *this;
    site.driver = {version, version.known() ? cuda_level_of_driver(version, os) : Version()};
    return site;
}

MachineFacts MachineFacts::in_wsl() const {
    MachineFacts site = *this;
    site.os = Os::Linux;
    site.python = {};
    return site;
}

MachineFacts facts_of(const Snapshot& snapshot) {
    MachineFacts site{.os = snapshot.system.os,
                      .glibc = snapshot.system.glibc,
                      .lacks_avx = snapshot.system.lacks_avx,
                      .python = snapshot.python ? snapshot.python->version.first(2) : Version(),
                      .driver = {snapshot.driver.version, snapshot.driver.cuda_level}};
    for (const Gpu* gpu : snapshot.gpus_in_use()) {
        if (site.gpu.empty() || gpu->capabilities > site.capabilities) {
            site.gpu = gpu->name;
            site.capabilities = gpu->capabilities;
        }
    }
    Version& driver = site.driver.version;
    if (driver.size() == 1) { // A bare branch number stands for the newest driver of that branch.
        driver = {driver.major(), 999};
    }
    if (!driver.known() && !site.driver.cuda_level.known() && site.last_driver().known()) {
        return site.with_driver({site.last_driver().major() + 4});
    }
    return site;
}

std::optional<Misfit> find_misfit(const Build& build, const MachineFacts& site) {
    const Requirements needs = requirements_of(build);
    const System machine{.os = site.os, .lacks_avx = site.lacks_avx, .glibc = site.glibc};
    const auto platform = judge_platform(needs, machine);
    if (platform == PlatformFault::System) {
        const std::string_view system = site.os == Os::Windows ? "Windows" : "Linux";
        return Misfit{Kind::System, build.cuda.known()
                                        ? Message("plan.no-gpu-build").with("os", system)
                                        : Message("plan.no-build").with("os", system)};
    }
    if (lacks_avx_for(needs, machine)) {
        return Misfit{Kind::Avx, Message("plan.needs-avx")};
    }
    const bool has_kernels = needs.uses_gpu || build.oldest_gpu.known();
    if (auto misfit = has_kernels ? find_gpu_misfit(needs, site) : std::nullopt) {
        return misfit;
    }
    if (site.python.known() && build.first_python.known() &&
        (site.python < build.first_python || site.python > build.last_python)) {
        return Misfit{Kind::Python, Message("plan.no-python").with("python", site.python)};
    }
    if (platform == PlatformFault::Glibc) {
        return Misfit{Kind::Glibc, Message("plan.needs-glibc").with("version", build.glibc)};
    }
    if (driver_is_too_old(site.driver, build.cuda, site.os)) {
        return Misfit{Kind::Driver, Message("plan.needs-driver")
                                        .with("cuda", cuda_series(build.cuda))
                                        .with("version", minimum_driver_for(build.cuda, site.os))};
    }
    return find_unwanted(build, site);
}

} // namespace cudoctor
