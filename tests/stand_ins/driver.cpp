// This library mocks both libcuda.so.1 (nvcuda.dll) and libnvidia-ml.so.1 (nvml.dll).
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#endif

#include "machine.hpp"

using stand_in::Gpu;
using stand_in::number;
using stand_in::setting;

namespace {

constexpr int cuda_no_device = 100;
constexpr int cuda_invalid_ptx = 218;
constexpr int cuda_not_found = 500;
constexpr int nvml_not_supported = 3;
constexpr int nvml_not_found = 6;

/// CUDA_VISIBLE_DEVICES holds numbers or the starts of UUIDs, and applies up to its first invalid
/// entry. A GPU in MIG mode without an instance is no device. NVIDIA documents both.
std::vector<Gpu> visible_gpus() {
    std::vector<Gpu> all = stand_in::gpus();
    std::erase_if(all, [](const Gpu& gpu) { return setting_of(gpu, "MIG") == "0"; });
    const char* const variable = std::getenv("CUDA_VISIBLE_DEVICES");
    if (variable == nullptr) {
        return all;
    }
    std::vector<Gpu> visible;
    std::istringstream list(variable);
    for (std::string entry; std::getline(list, entry, ',');) {
        std::size_t index = all.size();
        if (entry.starts_with("GPU-")) {
            index = static_cast<std::size_t>(
                std::ranges::find_if(
                    all, [&](const Gpu& gpu) { return uuid_of(gpu).starts_with(entry); }) -
                all.begin());
        } else if (!(std::istringstream(entry) >> index)) {
            break;
        }
        if (index >= all.size()) {
            break;
        }
        visible.push_back(all[index]);
    }
    return visible;
}

/// Without persistence mode, a process waits for the driver to start each GPU.
void start_gpus(std::size_t count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(number(setting("START_MS"))) * count);
}

/// Hangs, crashes or returns an error code, if the test asks for that.
int fault(const std::string& api) {
    const std::string kind = setting(api + "_FAULT");
    if (kind == "hang") {
        std::this_thread::sleep_for(std::chrono::minutes(2));
    }
    if (kind == "crash") {
        __builtin_trap();
    }
#ifdef _WIN32
    if (kind == "needs-console") { // A child of a process without a console opens a new window.
        return GetConsoleCP() != 0 ? 0 : 1;
    }
#endif
    if (kind == "exit") {
        std::_Exit(3);
    }
    return number(kind);
}

int copy_text(const std::string& text, char* out, std::size_t size) {
    return std::snprintf(out, size, "%s", text.c_str()) < 0 ? 1 : 0;
}

const Gpu& nvml_gpu(std::size_t index) {
    static const std::vector<Gpu> all = stand_in::gpus();
    // NVML goes by the bus, and CUDA puts the fastest GPU first.
    return all.at(setting("NVML_ORDER") == "reversed" ? all.size() - 1 - index : index);
}

} // namespace

extern "C" {

int cuDriverGetVersion(int* level) {
    *level = number(setting("LEVEL"));
    return 0;
}

int cuInit(unsigned /*flags*/) {
    start_gpus(stand_in::gpus().size());
    const int error =
        fault(std::getenv("CUDA_VISIBLE_DEVICES") == nullptr && !setting("ALL_GPUS_FAULT").empty()
                  ? "ALL_GPUS"
                  : "CUDA");
    return error == 0 && visible_gpus().empty() ? cuda_no_device : error;
}

int cuDeviceGetCount(int* count) {
    *count = static_cast<int>(visible_gpus().size());
    return 0;
}

int cuDeviceGet(int* device, int index) {
    *device = index;
    return 0;
}

int cuDeviceGetName(char* name, int size, int device) {
    return copy_text(visible_gpus().at(device).name, name, size);
}

int cuDeviceGetUuid(unsigned char* bytes, int device) {
    std::memset(bytes, 0xa0 + static_cast<int>(visible_gpus().at(device).slot), 16);
    return setting("UUIDS") == "none" ? 1 : 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const Gpu gpu = visible_gpus().at(device);
    // TensorFlow wants an answer for every attribute before it opens its libraries.
    *value = attribute == 75 ? gpu.major : 1;
    *value = attribute == 76 ? gpu.minor : *value;
    return 0;
}

// The mock runs no PTX. It simulates in C++ the one kernel that cudoctor launches.
int cuDevicePrimaryCtxRetain(void** /*context*/, int device) {
    return number(setting_of(visible_gpus().at(device), "CONTEXT_FAULT"));
}
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuCtxSynchronize() { return 0; }

int cuModuleLoadData(void** /*module*/, const char* ptx) {
    return std::string(ptx).find(".entry squares") != std::string::npos ? fault("JIT")
                                                                        : cuda_invalid_ptx;
}

int cuModuleGetFunction(void** /*kernel*/, void* /*module*/, const char* name) {
    return std::string(name) == "squares" ? 0 : cuda_not_found;
}

int cuMemAlloc_v2(std::uint32_t** memory, std::size_t size) {
    static std::vector<std::uint32_t> block;
    block.resize(size / sizeof(std::uint32_t));
    *memory = block.data();
    return 0;
}

int cuLaunchKernel(void* /*kernel*/, unsigned /*grid_x*/, unsigned /*grid_y*/, unsigned /*grid_z*/,
                   unsigned threads, unsigned /*block_y*/, unsigned /*block_z*/,
                   unsigned /*shared*/, void* /*stream*/, void** arguments, void** /*extra*/) {
    auto* const numbers = *static_cast<std::uint32_t**>(arguments[0]);
    for (unsigned i = 0; i < threads; ++i) {
        numbers[i] = i * i + *static_cast<std::uint32_t*>(arguments[1]);
    }
    numbers[threads - 1] += setting("KERNEL_FAULT") == "wrong" ? 1 : 0;
    return fault("KERNEL");
}

int cuMemcpyDtoH_v2(void* target, const std::uint32_t* source, std::size_t size) {
    std::memcpy(target, source, size);
    return 0;
}

int nvmlDeviceGetMemoryInfo(const Gpu* device, std::uint64_t* total_free_used) {
    const std::string free = setting_of(*device, "FREE_MIB");
    total_free_used[0] = std::uint64_t{12288} << 20U;
    total_free_used[1] = static_cast<std::uint64_t>(free.empty() ? 11000 : number(free)) << 20U;
    return 0;
}

int nvmlInit_v2() { return fault("NVML"); }
// PyTorch and pynvml call the next three functions.
int nvmlInit() { return nvmlInit_v2(); }
int nvmlInitWithFlags(unsigned /*flags*/) { return nvmlInit_v2(); }
int nvmlShutdown() { return 0; }

int nvmlSystemGetDriverVersion(char* version, unsigned size) {
    return copy_text(setting("VERSION"), version, size);
}

int nvmlDeviceGetCount_v2(unsigned* count) {
    *count = stand_in::gpus().size();
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const Gpu** device) {
    start_gpus(1);
    *device = &nvml_gpu(index);
    return 0;
}

int nvmlDeviceGetName(const Gpu* device, char* name, unsigned size) {
    return copy_text(device->name, name, size);
}

int nvmlDeviceGetUUID(const Gpu* device, char* uuid, unsigned size) {
    return copy_text(uuid_of(*device), uuid, size);
}

int nvmlDeviceGetMigMode(const Gpu* device, unsigned* current, unsigned* pending) {
    *current = *pending = setting_of(*device, "MIG").empty() ? 0 : 1;
    return device->major < 8 ? nvml_not_supported : 0;
}

int nvmlDeviceGetMaxMigDeviceCount(const Gpu* /*device*/, unsigned* count) {
    *count = 7;
    return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(const Gpu* device, unsigned index, const Gpu** instance) {
    *instance = device;
    return static_cast<int>(index) < number(setting_of(*device, "MIG")) ? 0 : nvml_not_found;
}

int nvmlDeviceGetCudaComputeCapability(const Gpu* device, int* major, int* minor) {
    if (number(setting("VERSION")) < 400) {
        return nvml_not_supported;
    }
    *major = device->major;
    *minor = device->minor;
    return 0;
}

} // extern "C"
