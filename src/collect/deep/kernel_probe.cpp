#include <array>
#include <cstdint>

#include "base/data.hpp"
#include "collect/deep/probes.hpp"
#include "collect/probe.hpp"

namespace cudoctor {
namespace {

constexpr unsigned thread_count = 64;
using Numbers = std::array<std::uint32_t, thread_count>;

bool launch(const Api& api, int gpu_number, std::uint32_t offset, Numbers& numbers) {
    const std::string ptx(embedded_file("scripts/deep/squares.ptx"));
    int device = 0;
    void* context = nullptr;
    void* module = nullptr;
    void* kernel = nullptr;
    void* const none = nullptr;
    std::uint64_t memory = 0;
    std::array<void*, 2> arguments{&memory, &offset};
    return api.need("cuInit", 0U) && api.need("cuDeviceGet", &device, gpu_number) &&
           api.need("cuDevicePrimaryCtxRetain", &context, device) &&
           api.need("cuCtxSetCurrent", context) &&
           api.need("cuModuleLoadData", &module, ptx.c_str()) &&
           api.need("cuModuleGetFunction", &kernel, module, "squares") &&
           api.need("cuMemAlloc_v2", &memory, sizeof numbers) &&
           api.need("cuLaunchKernel", kernel, 1U, 1U, 1U, thread_count, 1U, 1U, 0U, none,
                    arguments.data(), none) &&
           api.need("cuCtxSynchronize") &&
           api.need("cuMemcpyDtoH_v2", numbers.data(), memory, sizeof numbers);
}

} // namespace

void run_kernel_probe(const std::string& driver_library, int gpu_number) {
    constexpr std::uint32_t offset = 1009;
    crash_quietly();
    say("step", "load");
    const SharedLibrary driver(driver_library);
    Numbers numbers{};
    if (!driver.loaded()) {
        say("failure", driver.error());
    } else if (launch(Api(driver), gpu_number, offset, numbers)) {
        for (std::uint32_t i = 0; i < thread_count; ++i) {
            if (numbers.at(i) != i * i + offset) {
                say("wrong",
                    join({std::to_string(numbers.at(i)), std::to_string(i * i + offset)}, " != "));
                break;
            }
        }
    }
    finish_probe();
}

} // namespace cudoctor
