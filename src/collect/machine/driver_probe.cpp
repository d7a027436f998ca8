#include "collect/machine/driver_probe.hpp"

#include <array>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "collect/probe.hpp"

namespace cudoctor {
namespace {

using TextBuffer = std::array<char, 256>;
constexpr unsigned text_size = 255; // This leaves a terminator, whatever the driver writes.

void say_device(const TextBuffer& name, int major, int minor) {
    say("device", join({name.data(), major > 0 ? Version{major, minor}.text() : ""}, "\t"));
}

/// Writes the UUID as NVML does, but without the prefix and the dashes.
void say_cuda_uuid(const Api& api, int device) {
    std::array<char, 16> bytes{};
    // For a MIG instance, the older function gives the UUID of the whole GPU.
    if (api.ask(api.newest("cuDeviceGetUuid_v2", "cuDeviceGetUuid"), bytes.data(), device) == 0) {
        say("uuid", to_hex({bytes.data(), bytes.size()}));
    }
}

void say_mig_instances(const Api& api, void* device) {
    unsigned is_on = 0;
    unsigned pending = 0;
    unsigned places = 0;
    if (api.ask("nvmlDeviceGetMigMode", device, &is_on, &pending) != 0 || is_on != 1) {
        return;
    }
    api.ask("nvmlDeviceGetMaxMigDeviceCount", device, &places);
    int count = 0;
    for (unsigned place = 0; place < places; ++place) {
        void* instance = nullptr;
        count +=
            api.ask("nvmlDeviceGetMigDeviceHandleByIndex", device, place, &instance) == 0 ? 1 : 0;
    }
    say("mig", std::to_string(count));
}

void probe_cuda(const Api& api) {
    constexpr int capability_major = 75;
    constexpr int capability_minor = 76;
    int level = 0;
    if (api.ask("cuDriverGetVersion", &level) == 0) {
        say("level", std::to_string(level));
    }
    int count = 0;
    if (!api.need("cuInit", 0U) || !api.need("cuDeviceGetCount", &count)) {
        return;
    }
    for (int index = 0; index < count; ++index) {
        int device = 0;
        if (!api.need("cuDeviceGet", &device, index)) {
            return;
        }
        TextBuffer name{};
        int major = 0;
        int minor = 0;
        api.ask("cuDeviceGetName", name.data(), int{text_size}, device);
        if (api.ask("cuDeviceGetAttribute", &major, capability_major, device) != 0 ||
            api.ask("cuDeviceGetAttribute", &minor, capability_minor, device) != 0) {
            api.ask("cuDeviceComputeCapability", &major, &minor, device);
        }
        say_device(name, major, minor);
        say_cuda_uuid(api, device);
    }
}

void probe_nvml(const Api& api) {
    if (!api.need(api.newest("nvmlInit_v2", "nvmlInit"))) {
        return;
    }
    TextBuffer version{};
    if (api.ask("nvmlSystemGetDriverVersion", version.data(), text_size) == 0) {
        say("version", version.data());
    }
    int level = 0;
    if (api.ask("nvmlSystemGetCudaDriverVersion", &level) == 0) {
        say("level", std::to_string(level));
    }
    unsigned count = 0;
    api.need(api.newest("nvmlDeviceGetCount_v2", "nvmlDeviceGetCount"), &count);
    for (unsigned index = 0; index < count; ++index) {
        void* device = nullptr;
        if (api.ask(api.newest("nvmlDeviceGetHandleByIndex_v2", "nvmlDeviceGetHandleByIndex"),
                    index, &device) != 0) {
            continue; // The user may not access this GPU.
        }
        TextBuffer name{};
        int major = 0;
        int minor = 0;
        api.ask("nvmlDeviceGetName", device, name.data(), text_size);
        api.ask("nvmlDeviceGetCudaComputeCapability", device, &major, &minor);
        say_device(name, major, minor);
        if (TextBuffer uuid{}; api.ask("nvmlDeviceGetUUID", device, uuid.data(), text_size) == 0) {
            say("uuid", lower(replace_all(std::string(after(uuid.data(), "-")), "-", "")));
        }
        say_mig_instances(api, device);
        std::array<std::uint64_t, 3> bytes{}; // The fields are total, free and used.
        if (api.ask("nvmlDeviceGetMemoryInfo", device, bytes.data()) == 0) {
            say("memory",
                join({std::to_string(bytes[0] >> 20U), std::to_string(bytes[1] >> 20U)}, "\t"));
        }
    }
}

} // namespace

void run_driver_probe(std::string_view api, const std::string& library) {
    crash_quietly();
    say("step", "load");
    const SharedLibrary driver(library);
    if (!driver.loaded()) {
        say("absent", driver.error());
    } else {
        say("library", driver.path());
        (api == "cuda" ? probe_cuda : probe_nvml)(Api(driver));
    }
    finish_probe();
}

} // namespace cudoctor
