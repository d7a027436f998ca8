#include "fit/driver.hpp"

#include <algorithm>

#include "fit/gpu.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {

bool driver_is_too_old(const Driver& driver, const Version& cuda, Os os) {
    // Trust the CUDA level over the version: NVIDIA's forward-compatibility package raises only it.
    const Version& level = driver.cuda_level;
    if (!cuda.known() || (level.known() && level >= cuda.first(2))) {
        return false;
    }
    if (level.known() && (cuda.major() < 11 || level.major() < cuda.major())) {
        return true;
    }
    if (level.known() && level.minor() > 0) {
        return false;
    }
    const Version minimum = minimum_driver_for(cuda, os);
    const bool level_is_raised = level > cuda_level_of_driver(driver.version, os);
    return driver.version.known() && minimum.known() && driver.version < minimum &&
           !level_is_raised;
}

bool is_past_last_driver(const Version& driver, const Version& capability) {
    const Version last = generation_of(capability).last_driver;
    return last.known() && last.major() / 10 < driver.major() / 10;
}

Version first_driver_for(const Gpu& gpu, Os os) {
    const Version cuda =
        gpu.capabilities.empty() ? Version() : generation_of(gpu.capabilities.front()).first_cuda;
    // The table of drivers starts with CUDA 8, and older ones drove the GPUs of that time too.
    return cuda.major() > 8 ? full_driver_for(cuda, os).first(1) : Version();
}

bool driver_lacks_gpu(const Version& driver, const Gpu& gpu, Os os) {
    return !gpu.capabilities.empty() && (is_past_last_driver(driver, gpu.capabilities.back()) ||
                                         driver.first(1) < first_driver_for(gpu, os));
}

std::optional<DriverShortfall> judge_driver(const Requirements& requirements,
                                            const Machine& machine) {
    const Driver& driver = machine.driver;
    const Version& cuda = requirements.cuda;
    const auto gpus = machine.gpus_in_use();
    // A stub library, or a driver installed on a machine without a GPU, reports a CUDA level too.
    const bool drives_nothing = gpus.empty() ? driver.cuda.outcome != ProbeOutcome::NotAsked
                                             : gpus.front()->source == GpuSource::Pci;
    if (!requirements.uses_gpu || drives_nothing) {
        return std::nullopt;
    }
    const auto holds_for_all = [&](auto test) {
        return !gpus.empty() && std::ranges::all_of(gpus, test);
    };
    // Minor-version compatibility covers cubins only: PTX needs a driver as new as its toolkit.
    const bool for_ptx =
        driver.cuda_level.known() && driver.cuda_level < cuda &&
        holds_for_all([&](const Gpu* gpu) { return judge_gpu(requirements, *gpu).compiles_ptx; });
    const Os os = machine.system.os;
    if (!for_ptx && !driver_is_too_old(driver, cuda, os)) {
        return std::nullopt;
    }
    const Version minimum = for_ptx ? full_driver_for(cuda, os) : minimum_driver_for(cuda, os);
    return DriverShortfall{minimum, for_ptx, !holds_for_all([&](const Gpu* gpu) {
                               return !gpu->capabilities.empty() &&
                                      is_past_last_driver(minimum, gpu->capabilities.back());
                           })};
}

} // namespace cudoctor
