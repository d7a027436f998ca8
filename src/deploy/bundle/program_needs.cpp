#include "deploy/bundle/program_needs.hpp"

#include <algorithm>

#include "collect/files/library.hpp"
#include "collect/imports/paddle_inference.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/program/named_loads.hpp"

namespace cudoctor {
namespace {

/// Of the program's own files, only those that load at its start must suit the GPU. One that it
/// opens later may be for a few GPUs, as FlashAttention is.
void add_own_code(Collector& collector, const LibraryUse& use, GpuDemands& demands) {
    const auto image = collector.images().open(use.chosen()->file.path);
    if (image && use.feature == Feature::Import) {
        demands.codes.push_back({significant_targets((*image)->gpu_targets().value_or({}))});
        demands.cuda = std::max(demands.cuda, (*image)->gpu_toolkit().value_or({}));
    }
}

void add_nvidias_code(const Framework& program, const LibraryUse& use, GpuDemands& demands) {
    const LibraryFile& file = use.chosen()->file;
    const std::string& product = component_of(use.name)->id;
    const Version& release = file.version.known() ? file.version : file.abi;
    // It works with any driver of its major, so a later minor asks nothing more.
    const Version cuda = file.cuda.known()
                             ? file.cuda
                             : cuda_in_library_name({LibraryName::parse(use.name).stem, file.abi});
    demands.cuda = std::max(demands.cuda, cuda.major() >= 11 ? cuda.first(1) : cuda);
    if (!is_essential(use.feature)) {
        return;
    }
    if (product == "cudnn" || product == "tensorrt") {
        Version& newest = product == "cudnn" ? demands.cudnn : demands.tensorrt;
        newest = std::max(newest, release);
    }
    for (GpuCode code : program.library_code) {
        if (code.path == file.path) {
            // TensorRT refuses a GPU that it does not know. cuDNN promises to run on one from 9 on.
            std::erase_if(code.targets,
                          [&](const GpuTarget& t) { return t.is_ptx && product == "tensorrt"; });
            demands.codes.push_back({std::move(code.targets), release.major() >= 9});
        }
    }
}

} // namespace

MachineNeeds needs_of_program(Collector& collector, const Framework& program, const Version& cuda) {
    const Host& host = collector.host();
    // From 2.5 on, Paddle is built for x86 only with AVX.
    MachineNeeds needs{.os = host.facts().os,
                       .architecture = program.architecture,
                       .avx = !paddle_libraries_of(program).empty() &&
                              program.architecture == Architecture::X64,
                       .uses_gpu = program.device == Device::Cuda || cuda.known()};
    GpuDemands demands{.cuda = program.cuda};
    for (const auto& use : program.libraries) {
        needs.imports_driver =
            needs.imports_driver ||
            (is_driver_library(use.name) && !use.by_name && use.feature == Feature::Import);
        if (use.chosen() == nullptr || is_left_to_site(host, use)) {
            continue;
        }
        if (const ImageHeader* const header = collector.header(use.chosen()->file.path)) {
            needs.glibc = std::max(needs.glibc, glibc_needed(*header));
        }
        if (component_of(use.name) == nullptr) {
            add_own_code(collector, use, demands);
        } else {
            add_nvidias_code(program, use, demands);
        }
    }
    demands.cuda = cuda.known() ? cuda : demands.cuda;
    needs.uses_gpu = needs.uses_gpu || demands.cuda.known();
    if (needs.uses_gpu) {
        needs.cuda = demands.cuda;
        needs.gpus = gpu_ranges(demands);
    }
    return needs;
}

} // namespace cudoctor
