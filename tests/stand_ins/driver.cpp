// This library mocks both libcuda.so.1 (nvcuda.dll) and libnvidia-ml.so.1 (nvml.dll).
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <thread>

#include "machine.hpp"

using stand_in::Gpu;
using stand_in::number;
using stand_in::setting;

namespace {

constexpr int cuda_no_device = 100;
constexpr int cuda_invalid_ptx = 218;
constexpr int cuda_not_found = 500;
constexpr int nvml_not_supported = 3;

/// CUDA_VISIBLE_DEVICES applies up to its first invalid entry, as NVIDIA documents.
std::vector<Gpu> visible_gpus() {
    std::vector<Gpu> all = stand_in::gpus();
    const char* const variable = std::getenv("CUDA_VISIBLE_DEVICES");
    if (variable == nullptr) {
        return all;
    }
    std::vector<Gpu> visible;
    std::istringstream list(variable);
    for (std::size_t index = 0; list >> index && index < all.size(); list.ignore()) {
        visible.push_back(all[index]);
    }
    return visible;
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
    return all.at(index);
}

} // namespace

extern "C" {

int cuDriverGetVersion(int* level) {
    *level = number(setting("LEVEL"));
    return 0;
}

int cuInit(unsigned /*flags*/) {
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

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const Gpu gpu = visible_gpus().at(device);
    // TensorFlow wants an answer for every attribute before it opens its libraries.
    *value = attribute == 75 ? gpu.major : 1;
    *value = attribute == 76 ? gpu.minor : *value;
    return 0;
}

// The mock runs no PTX. It simulates in C++ the one kernel that cudoctor launches.
int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) { return 0; }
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

int nvmlDeviceGetMemoryInfo(const Gpu* /*device*/, std::uint64_t* total_free_used) {
    const std::string free = setting("FREE_MIB");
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
    *device = &nvml_gpu(index);
    return 0;
}

int nvmlDeviceGetName(const Gpu* device, char* name, unsigned size) {
    return copy_text(device->name, name, size);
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
