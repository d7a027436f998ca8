#include "api/machine.hpp"

#include "api/environments.hpp"
#include "api/typed_versions.hpp"
#include "collect/machine/gpu_lists.hpp"
#include "collect/machine/system.hpp"
#include "tables/cuda.hpp"
#include "tables/gpus.hpp"

namespace cudoctor::api {
namespace {

Result<void> set_os(const std::string& typed, System& system) {
    const std::string name = lower(trim(typed));
    system.wsl = name == "wsl" || name == "wsl2";
    const auto os = system.wsl ? Os::Linux : parse_enum<Os>(name);
    if (!os) {
        return bad_value("--os", typed, "windows, linux, wsl2");
    }
    if (*os != system.os) {
        system.shell = *os == Os::Windows ? Shell::Cmd : Shell::Bash;
        system.glibc = {};
    }
    system.os = *os;
    return {};
}

Result<void> set_gpu(const MachineFlags& flags, Snapshot& snapshot) {
    snapshot.gpus.clear();
    snapshot.driver = {};
    if (flags.gpu && lower(*flags.gpu) == "none") {
        return flags.capability ? Message("plan.no-gpu-but-capability") : Result<void>();
    }
    Gpu gpu{.name = flags.gpu.value_or("NVIDIA GPU")};
    if (flags.capability) {
        gpu.capabilities = {parse_typed_capability(*flags.capability)};
        if (!gpu.capabilities.front().known()) {
            return bad_value("--gpu-cc", *flags.capability, "8.6, 86, sm_86");
        }
    } else {
        gpu.capabilities = capabilities_of_typed_gpu(gpu.name);
        if (gpu.capabilities.empty()) {
            return Message("usage.unknown-gpu").with("name", gpu.name);
        }
    }
    snapshot.gpus.push_back(std::move(gpu));
    return {};
}

Result<void> set_versions(const MachineFlags& flags, Snapshot& snapshot) {
    if (flags.driver) {
        const Version version = parse_typed_driver(*flags.driver);
        if (!version.known()) {
            return bad_value("--driver", *flags.driver, "535, 576.57, 31.0.15.3623");
        }
        // A bare branch number means its newest build. WSL uses the Windows driver.
        const Version build = version.size() == 1 ? Version{version.major(), 999} : version;
        const Os os = snapshot.system.wsl ? Os::Windows : snapshot.system.os;
        snapshot.driver = {.version = version,
                           .cuda_level = cuda_level_of_driver(build, os),
                           .level_from_table = true};
    }
    if (flags.python) {
        const Version version = parse_typed_python(*flags.python);
        if (!version.known()) {
            return bad_value("--python-version", *flags.python, "3.10, 310, 3.12.4");
        }
        snapshot.consumers.clear();
        snapshot.python = {.version = version,
                           .architecture = snapshot.system.architecture,
                           .executable = "python",
                           .packages = {{.name = "pip"}}};
    }
    if (flags.glibc) {
        snapshot.system.glibc = parse_typed_glibc(*flags.glibc);
        if (!snapshot.system.glibc.known()) {
            return bad_value("--glibc", *flags.glibc, "2.17, 2.35");
        }
    }
    return {};
}

Result<void> apply_flags(const MachineFlags& flags, Snapshot& snapshot) {
    Result<void> done = flags.os ? set_os(*flags.os, snapshot.system) : Result<void>();
    done = done && (flags.gpu || flags.capability) ? set_gpu(flags, snapshot) : done;
    snapshot.system.lacks_avx = snapshot.system.lacks_avx || flags.no_avx;
    return done ? set_versions(flags, snapshot) : done;
}

} // namespace

Result<Snapshot> machine_to_fit(const Session& session, const Target& target,
                                const MachineFlags& flags) {
    const Host& host = *session.host;
    const bool other_gpu = flags.gpu || flags.capability;
    const System plain{.os = host.facts().os,
                       .architecture = Architecture::X64,
                       .shell = host.is_windows() ? Shell::Cmd : Shell::Bash};
    const bool looks = !target.collect.target.empty() || (!flags.os && !other_gpu);
    Result<Snapshot> snapshot = looks ? look_at(session, target) : Snapshot{{plain}};
    if (!snapshot) {
        return snapshot;
    }
    if (const auto done = apply_flags(flags, *snapshot); !done) {
        return done.error();
    }
    snapshot->system.shell = target.collect.shell.value_or(snapshot->system.shell);
    return snapshot;
}

Result<Snapshot> machine_to_assume(const Session& session, const Target& target,
                                   const MachineFlags& flags) {
    const bool other_gpu = flags.gpu || flags.capability;
    Result<Snapshot> base = Snapshot{{collect_system(*session.host)}};
    if (names_report(target.collect.target)) {
        base = look_at(session, target);
    } else if (!other_gpu) {
        base = look_at_machine(session, target);
    }
    if (!base) {
        return base;
    }
    Snapshot machine{static_cast<const Machine&>(*base)};
    if (const auto done = apply_flags(flags, machine); !done) {
        return done.error();
    }
    machine.is_what_if = flags.any();
    if (!other_gpu && !flags.driver) {
        return machine;
    }
    if (machine.gpus.empty() && !other_gpu) { // A driver is of use only with some GPU.
        machine.gpus = {{.name = "NVIDIA GPU"}};
    }
    machine.adapters.clear();
    machine.driver.cuda.outcome =
        machine.gpus.empty() ? ProbeOutcome::Absent : ProbeOutcome::Answered;
    for (auto& gpu : machine.gpus) {
        gpu = {gpu.name, gpu.capabilities};
    }
    const Variable* const list = machine.system.variable(visible_devices);
    apply_visible_list(list != nullptr ? std::optional(list->value) : std::nullopt, machine.gpus);
    return machine;
}

} // namespace cudoctor::api
