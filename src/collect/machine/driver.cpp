#include "collect/machine/driver.hpp"

#include <future>

#include "base/lists.hpp"
#include "collect/machine/driver_probe.hpp"
#include "collect/machine/gpu_lists.hpp"
#include "collect/machine/nvidia_smi.hpp"
#include "collect/program/library_version.hpp"
#include "tables/cuda.hpp"
#include "tables/gpus.hpp"

namespace cudoctor {
namespace {

void take_probe_line(const std::string& line, GpuSource source, DriverAnswer& answer) {
    const auto [key, value] = split_pair(line, '\t');
    if (key == "step") {
        answer.probe.step = value;
    } else if (key == "library" && answer.probe.path.empty()) {
        answer.probe.path = value;
    } else if (key == "absent") {
        answer.probe.outcome = ProbeOutcome::Absent;
        answer.probe.detail = value;
    } else if (key == "error") {
        answer.probe.outcome = ProbeOutcome::Failed;
        answer.probe.code = parse_integer(value).value_or(0);
    } else if (key == "version") {
        answer.version = Version::parse(value);
    } else if (key == "level" && Version::parse(value).major() > 0) {
        answer.cuda_level = Version::from_cuda_number(Version::parse(value).major());
    } else if (key == "device") {
        const auto [name, capability] = split_pair(value, '\t');
        answer.gpus.push_back({{.name = name, .source = source}});
        if (!capability.empty()) {
            answer.gpus.back().capabilities.push_back(Version::parse(capability));
        }
    } else if (key == "uuid" && !answer.gpus.empty()) {
        answer.gpus.back().uuid = value;
    } else if (key == "mig" && !answer.gpus.empty()) {
        answer.gpus.back().mig_instances = parse_integer(value);
    } else if (key == "memory" && !answer.gpus.empty()) {
        const auto [total, free] = split_pair(value, '\t');
        answer.gpus.back().memory_mib = parse_integer(total).value_or(0);
        answer.gpus.back().free_mib = parse_integer(free).value_or(0);
    }
}

DriverAnswer ask_library(const Host& host, GpuSource api, std::chrono::seconds time_limit,
                         std::string_view without_variable = {}) {
    const bool cuda = api == GpuSource::Cuda;
    DriverAnswer answer{.probe = {.outcome = ProbeOutcome::Answered}};
    std::string library = cuda ? "libcuda.so.1" : "libnvidia-ml.so.1";
    if (host.is_windows()) {
        library = answer.probe.path = find_driver_file(host, cuda ? "nvcuda.dll" : "nvml.dll");
        if (library.empty()) {
            return {.probe = {.outcome = ProbeOutcome::Absent}};
        }
    }
    const CommandResult result =
        host.run({{host.facts().own_program, std::string(driver_probe_flag),
                   std::string(name_of(api)), library},
                  time_limit,
                  host.environment_with(without_variable, std::nullopt)});
    if (result.ending == CommandResult::Ending::NotStarted) {
        return {};
    }
    for (const auto& line : split_lines(result.output)) {
        take_probe_line(line, api, answer);
    }
    if (!has_text(result.output, "\ndone\t") && !record_bad_ending(result, answer.probe)) {
        answer.probe.outcome = ProbeOutcome::Crashed; // The driver ended the process itself.
        answer.probe.code = result.status;
    }
    return answer;
}

/// Without NVML, the CUDA library's own file tells the driver's version.
Version version_of_cuda_library(Collector& collector, const std::string& path) {
    if (!collector.host().is_windows()) {
        const Version number =
            LibraryName::parse(collector.paths().name(collector.host().real_path(path))).number;
        return number.major() > 100 ? number : Version();
    }
    const Version file = dll_file_version(collector, path);
    // The driver's version is in the last five digits: 32.0.15.6094 is driver 560.94.
    const std::string digits = std::to_string(file.part(2) % 10 * 10000 + file.part(3));
    return digits.size() == 5 ? Version::parse(digits.substr(0, 3) + "." + digits.substr(3))
                              : Version();
}

std::vector<Gpu> gpus_on_the_bus(const std::vector<Adapter>& adapters) {
    std::vector<Gpu> gpus;
    for (const auto& adapter : adapters) {
        if (adapter.vendor != nvidia_vendor_id) {
            continue;
        }
        // Without a driver, Windows calls the GPU "Microsoft Basic Display Adapter".
        Gpu gpu{.name =
                    has_text(adapter.name, "NVIDIA") ? adapter.name : "NVIDIA " + adapter.pci_id(),
                .source = GpuSource::Pci};
        if (const Version capability = capability_of_pci_device(adapter.device);
            capability.known()) {
            gpu.capabilities.push_back(capability);
        }
        gpus.push_back(std::move(gpu));
    }
    return gpus;
}

/// The most trusted answer comes first. Each fact is taken from the first answer that has it.
void combine(const std::vector<const DriverAnswer*>& answers, Driver& driver) {
    for (const DriverAnswer* answer : answers) {
        if (!driver.version.known()) {
            driver.version = answer->version;
        }
        if (!driver.cuda_level.known()) {
            driver.cuda_level = answer->cuda_level;
        }
    }
}

/// The first line reads "NVIDIA UNIX Open Kernel Module" or "NVIDIA UNIX x86_64 Kernel Module".
ModuleKind read_module_kind(const Host& host) {
    const std::string text = host.kernel_text("/proc/driver/nvidia/version");
    if (has_text(text, "Open Kernel Module")) {
        return ModuleKind::Open;
    }
    return has_text(text, "Kernel Module") ? ModuleKind::Closed : ModuleKind::Unknown;
}

void complete_version(Collector& collector, Driver& driver) {
    const Host& host = collector.host();
    if (!host.is_windows()) {
        driver.kernel_module = Version::parse(host.kernel_text("/sys/module/nvidia/version"));
        driver.module_kind = read_module_kind(host);
    }
    if (!driver.version.known() && driver.uses_compat()) {
        driver.version = driver.kernel_module;
    } else if (!driver.version.known() && !driver.cuda.path.empty()) {
        driver.version = version_of_cuda_library(collector, driver.cuda.path);
    }
    if (!driver.cuda_level.known() && driver.version.known()) {
        driver.cuda_level = cuda_level_of_driver(driver.version, host.facts().os);
        driver.level_from_table = driver.cuda_level.known();
    }
}

/// Without persistence mode, NVIDIA's driver takes up to three seconds to start each GPU:
/// https://docs.nvidia.com/deploy/driver-persistence/overview.html
std::chrono::seconds default_time_limit(const std::vector<Adapter>& adapters) {
    constexpr std::chrono::seconds least{30};
    return std::max(least, std::chrono::seconds(seconds_to_start_gpu) *
                               std::ranges::count(adapters, nvidia_vendor_id, &Adapter::vendor));
}

void ask_driver(Collector& collector, std::chrono::seconds time_limit, Machine& machine) {
    const Host& host = collector.host();
    for (const auto& device : host.display_adapters()) {
        machine.adapters.push_back({device.vendor, device.device, device.name});
    }
    time_limit = time_limit.count() > 0 ? time_limit : default_time_limit(machine.adapters);
    // The questions go out together, so that the GPUs start once and a hang is waited for once.
    const auto start = [&](GpuSource api, std::string_view without_variable) {
        return std::async(std::launch::async, [=, &host] {
            return ask_library(host, api, time_limit, without_variable);
        });
    };
    // A question without the variable shows whether the variable hides a GPU.
    const auto restriction = host.variable(visible_devices);
    auto unrestricted =
        restriction ? start(GpuSource::Cuda, visible_devices) : std::future<DriverAnswer>();
    auto monitored = start(GpuSource::Nvml, {});
    const DriverAnswer cuda = ask_library(host, GpuSource::Cuda, time_limit);
    DriverAnswer all = restriction ? unrestricted.get() : cuda;
    const DriverAnswer nvml = monitored.get();
    // The variable may keep CUDA away from a broken GPU.
    if (cuda.probe.is_stuck() || (all.gpus.empty() && !cuda.gpus.empty())) {
        all = cuda;
    }
    DriverAnswer smi;
    if (nvml.probe.outcome != ProbeOutcome::Answered &&
        nvml.probe.outcome != ProbeOutcome::TimedOut) {
        smi = ask_nvidia_smi(host, time_limit); // nvidia-smi uses NVML, so it would hang too.
    }
    Driver& driver = machine.driver = {.time_limit_seconds = static_cast<int>(time_limit.count()),
                                       .cuda = all.probe,
                                       .nvml = nvml.probe,
                                       .nvidia_smi = smi.probe};
    if (driver.uses_compat() && all.gpus.empty()) { // That package's level holds only if it works.
        all.cuda_level = {};
    }
    combine({&all, &nvml, &smi}, driver);
    complete_version(collector, driver);
    machine.gpus = merge_gpu_lists({all.gpus, cuda.gpus, nvml.gpus.empty() ? smi.gpus : nvml.gpus},
                                   restriction);
    if (machine.gpus.empty()) {
        machine.gpus = gpus_on_the_bus(machine.adapters);
        apply_visible_list(restriction, machine.gpus);
    }
    for (auto& gpu : machine.gpus) {
        if (gpu.capabilities.empty()) {
            gpu.capabilities = capabilities_of_gpu_name(gpu.name);
        }
    }
}

/// Returns the cache key. An environment changes the driver's answer if it hides GPUs, or if it
/// puts other libraries in the driver's place.
Strings circumstances_of(const Host& host) {
    Strings key;
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "LD_PRELOAD"}) {
        key.push_back(host.variable(name) ? "=" + host.variable_text(name) : "");
    }
    if (host.is_windows()) {
        append(key, {find_driver_file(host, "nvcuda.dll"), find_driver_file(host, "nvml.dll")});
        return key;
    }
    for (const auto& entry : split(host.variable_text("LD_LIBRARY_PATH"), ':')) {
        for (const char* name : {"libcuda.so.1", "libnvidia-ml.so.1"}) {
            std::string path = host.paths().join(host.absolute(entry), name);
            if (has_text(entry, "$") || host.is_file(path)) {
                key.push_back(std::move(path));
            }
        }
    }
    return key;
}

} // namespace

void DriverAnswers::fill(Collector& collector, std::chrono::seconds time_limit, Machine& machine) {
    const std::scoped_lock held(mutex_);
    const auto [place, is_new] = known_.try_emplace(circumstances_of(collector.host()));
    if (is_new) {
        ask_driver(collector, time_limit, place->second);
    }
    machine.adapters = place->second.adapters;
    machine.driver = place->second.driver;
    machine.gpus = place->second.gpus;
}

} // namespace cudoctor
