#include "solver/fit.hpp"

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

using Kind = Misfit::Kind;

/// By its CUDA and its cuDNN, which is certain also where its own architectures are not.
CodeFit judge_libraries(const Build& build, const Version& capability) {
    const Generation generation = generation_of(capability);
    if ((build.cudnn.known() && capability < minimum_capability_of_cudnn(build.cudnn)) ||
        (generation.last_cuda.known() && build.cuda > generation.last_cuda)) {
        return CodeFit::GpuTooOld;
    }
    return build.cuda < generation.first_cuda.first(build.cuda.size()) ? CodeFit::GpuTooNew
                                                                       : CodeFit::Cubin;
}

CodeFit judge_code(const Build& build, const Version& capability) {
    if (capability < build.oldest_gpu) {
        return CodeFit::GpuTooOld;
    }
    if (build.newest_gpu.known() && capability > build.newest_gpu) {
        return CodeFit::GpuTooNew;
    }
    return build.targets.empty() ? CodeFit::Cubin : judge_targets(build.targets, capability);
}

std::optional<Misfit> find_gpu_misfit(const Build& build, const MachineFacts& site) {
    for (const auto& capability : site.capabilities) {
        CodeFit fit = judge_libraries(build, capability);
        const bool doubtful = fit == CodeFit::Cubin && build.unconfirmed;
        if (fit == CodeFit::Cubin && !(doubtful && site.trusts_unconfirmed)) {
            fit = judge_code(build, capability);
        }
        if (fit != CodeFit::Cubin) {
            return Misfit{fit == CodeFit::GpuTooOld ? Kind::GpuTooOld : Kind::GpuTooNew,
                          doubtful ? Message("plan.no-code-known").with("capability", capability)
                                   : Message("plan.no-code").with("capability", capability)};
        }
    }
    return std::nullopt;
}

std::string cudnn_range(const Build& build) {
    return ">=" + build.cudnn.text() + ",<" + std::to_string(build.cudnn.major() + 1);
}

/// All that it asks of the environment, its own version included.
std::vector<Requirement> demands_of(const Build& build) {
    std::vector<Requirement> demands = build.requirements;
    demands.push_back({build.product->id, "==" + Version::parse(build.version).text()});
    append(demands, wheels_needed_by(build));
    // A process has one library of a name, also where no package owns it: PyTorch for Windows
    // holds its own.
    if (build.cudnn.known()) {
        const auto* pinned = find_first(build.requirements, [](const Requirement& r) {
            return r.package.starts_with("nvidia-cudnn") && r.specifiers.starts_with("==");
        });
        const bool brings_own = pinned != nullptr || build.product->id == "torch";
        demands.push_back(
            {"cuDNN " + std::to_string(build.cudnn.major()),
             brings_own ? "==" + build.cudnn.first(2).text() + ".*" : cudnn_range(build)});
    }
    return demands;
}

const std::vector<Requirement>& remembered_demands(const Build& build) {
    static std::map<const Build*, std::vector<Requirement>> known;
    const auto [place, is_new] = known.try_emplace(&build);
    if (is_new) {
        place->second = demands_of(build);
    }
    return place->second;
}

bool overlap(const Requirement& one, const Requirement& other) {
    static std::map<std::pair<std::string, std::string>, bool> known;
    const auto [place, is_new] = known.try_emplace({one.specifiers, other.specifiers});
    if (is_new) {
        place->second = one.overlaps(other);
    }
    return place->second;
}

std::string name_of_build(const Build& build) { return build.product->title + " " + build.version; }

} // namespace

Version MachineFacts::last_driver() const {
    return capabilities.empty() ? Version() : generation_of(capabilities.front()).last_driver;
}

MachineFacts MachineFacts::with_driver(const Version& version) const {
    MachineFacts site = *this;
    site.driver = version;
    site.cuda_level = version.known() ? cuda_level_of_driver(version, os) : Version();
    return site;
}

MachineFacts MachineFacts::in_wsl() const {
    MachineFacts site = *this;
    site.os = Os::Linux;
    site.python = {};
    return site;
}

std::vector<const Gpu*> gpus_in_use(const Snapshot& snapshot) {
    const bool any_visible = std::ranges::any_of(snapshot.gpus, &Gpu::visible);
    std::vector<const Gpu*> gpus;
    for (const auto& gpu : snapshot.gpus) {
        if (gpu.visible || !any_visible) {
            gpus.push_back(&gpu);
        }
    }
    return gpus;
}

MachineFacts facts_of(const Snapshot& snapshot) {
    MachineFacts site{.os = snapshot.system.os,
                      .glibc = snapshot.system.glibc,
                      .lacks_avx = snapshot.system.lacks_avx,
                      .python = snapshot.python ? snapshot.python->version.first(2) : Version(),
                      .driver = snapshot.driver.version,
                      .cuda_level = snapshot.driver.cuda_level};
    for (const Gpu* gpu : gpus_in_use(snapshot)) {
        if (site.gpu.empty() || gpu->capabilities > site.capabilities) {
            site.gpu = gpu->name;
            site.capabilities = gpu->capabilities;
        }
    }
    if (site.driver.size() == 1) { // A branch alone means its newest build.
        site.driver = {site.driver.major(), 999};
    }
    if (!site.driver.known() && !site.cuda_level.known() && site.last_driver().known()) {
        return site.with_driver({site.last_driver().major() + 4});
    }
    return site;
}

std::optional<Misfit> find_misfit(const Build& build, const MachineFacts& site) {
    if (build.os != site.os) {
        const std::string_view system = site.os == Os::Windows ? "Windows" : "Linux";
        return Misfit{Kind::System, build.cuda.known()
                                        ? Message("plan.no-gpu-build").with("os", system)
                                        : Message("plan.no-build").with("os", system)};
    }
    if (site.lacks_avx && build.product->needs_avx) {
        return Misfit{Kind::Avx, Message("plan.needs-avx")};
    }
    if (auto misfit = build.cuda.known() ? find_gpu_misfit(build, site) : std::nullopt) {
        return misfit;
    }
    if (site.python.known() && build.first_python.known() &&
        (site.python < build.first_python || site.python > build.last_python)) {
        return Misfit{Kind::Python, Message("plan.no-python").with("python", site.python)};
    }
    if (site.glibc.known() && site.glibc < build.glibc) {
        return Misfit{Kind::Glibc, Message("plan.needs-glibc").with("version", build.glibc)};
    }
    if (driver_is_too_old(site.driver, site.cuda_level, build.cuda, site.os)) {
        return Misfit{Kind::Driver,
                      Message("plan.needs-driver")
                          .with("cuda", build.cuda.first(build.cuda.major() < 11 ? 2 : 1))
                          .with("version", minimum_driver_for(build.cuda, site.os))};
    }
    return std::nullopt;
}

std::optional<Message> find_clash(const Build& one, const Build& other) {
    if (one.product->is_archive || other.product->is_archive) {
        return std::nullopt; // An SDK's programs have their own process and folder.
    }
    // The wheels of two majors write into the same folders.
    if (one.cuda.known() && other.cuda.known() && one.cuda.major() != other.cuda.major()) {
        return Message("plan.other-cuda")
            .with("cuda", one.cuda.first(1))
            .with("other", name_of_build(other))
            .with("other_cuda", other.cuda.first(1));
    }
    const auto& theirs = remembered_demands(other);
    for (const auto& mine : remembered_demands(one)) {
        for (const auto& their : theirs) {
            if (mine.package == their.package && !overlap(mine, their)) {
                if (one.product->anchor == mine.package) {
                    return Message("plan.other-anchor").with("other", name_of_build(other));
                }
                return Message("plan.other-requirement")
                    .with("mine",
                          mine.package + (has_text(mine.package, " ") ? " " : "") + mine.specifiers)
                    .with("other", name_of_build(other))
                    .with("theirs", their.specifiers);
            }
        }
    }
    return std::nullopt;
}

std::vector<Requirement> wheels_needed_by(const Build& build) {
    std::vector<Requirement> wheels;
    for (const auto& id : contains(build.needs, "toolkit") ? Strings() : build.needs) {
        const Component* const component = find_component(id);
        const auto known = component != nullptr
                               ? wheels_of(*component, build.cuda.major(), build.os)
                               : std::vector<Wheel>();
        if (known.empty()) {
            continue;
        }
        // From CUDA 12 on, a build may call what the runtime of its own minor has added.
        const bool has_floor = id == "cudart" && build.cuda.major() >= 12;
        wheels.push_back({known.front().package, has_floor ? ">=" + build.cuda.text() : ""});
        if (id == "cudnn") {
            wheels.back().specifiers = cudnn_range(build);
        }
    }
    return wheels;
}

} // namespace cudoctor
