#include "fit/requirements.hpp"

#include <algorithm>

#include "fit/gpu.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

PtxUse ptx_use_of(std::string_view product, const Version& release) {
    if (product == "tensorrt") { // TensorRT refuses a GPU that it does not know.
        return PtxUse::Refused;
    }
    // cuDNN promises forward compatibility through PTX only since version 9.
    const bool meant = product == "cudnn" ? release.major() >= 9 : profile_of(product).few_kernels;
    return meant ? PtxUse::Meant : PtxUse::Slow;
}

GpuPart part_of_code(std::string_view product, const Version& release, GpuCode code) {
    const PtxUse ptx = ptx_use_of(product, release);
    std::erase_if(code.targets,
                  [&](const GpuTarget& target) { return target.is_ptx && ptx == PtxUse::Refused; });
    return {.code = std::move(code), .ptx = ptx};
}

/// A framework needs a cuDNN at least as new as the one that it was built with.
GpuPart floor_of_build(std::string_view product, const Version& cudnn) {
    const Version floor = minimum_capability_of_cudnn(cudnn);
    return {profile_of(product).is_known() ? std::max(floor, oldest_usable_capability()) : floor};
}

GpuPart listed_part(const Build& build) {
    return {.oldest = build.oldest_gpu,
            .newest = build.newest_gpu,
            .code = {.targets = build.targets},
            .ptx = build.lacks_ptx ? PtxUse::Refused : ptx_use_of(build.product->id, {}),
            .from_table = true,
            .decisive = !build.unconfirmed};
}

/// Other NVIDIA libraries keep kernels outside their fatbins: cuFFT 11.4 lists only sm_52.
bool code_tells(const InspectedFile& file) {
    const std::string& product = file.build.product;
    return !file.code.targets.empty() && (find_component(product) == nullptr ||
                                          product == "cudnn" || profile_of(product).is_known());
}

void add_read_code(const InspectedFile& file, Requirements& requirements) {
    const std::string& product = file.build.product;
    const Version release = Version::parse(file.build.version);
    GpuPart part = part_of_code(product, release, file.code);
    // For other packages, it is unknown which library holds the essential kernels.
    part.decisive = product == "cudnn" || profile_of(product).one_kernel_library;
    if (file.is_binary()) { // A program may need only the few kernels that this file has for a GPU.
        part.decisive = false;
        requirements.parts.push_back(
            part_of_code(product, release, {file.code.path, file.libraries.front().targets}));
    }
    requirements.parts.push_back(std::move(part));
}

} // namespace

Version oldest_usable_capability() { return minimum_capability_of_cudnn({7, 0}); }

Version floor_of_library(std::string_view component, const Version& release) {
    if (component == "tensorrt") {
        return std::max(minimum_capability_of_tensorrt(release), oldest_usable_capability());
    }
    return component == "cudnn" ? minimum_capability_of_cudnn(release) : Version();
}

Version first_release_without(std::string_view component, const Version& capability) {
    constexpr int most = 40;
    for (int major = 1; major <= most && floor_of_library(component, {most}) > capability;
         ++major) {
        for (int minor = 0; minor <= most; ++minor) {
            if (floor_of_library(component, {major, minor}) > capability) {
                return {major, minor};
            }
        }
    }
    return {};
}

GpuPart part_of_library(std::string_view component, const Version& release, GpuCode code) {
    GpuPart part = part_of_code(component, release, std::move(code));
    part.oldest = floor_of_library(component, release);
    return part;
}

Requirements requirements_of(const Build& build) {
    return {.os = build.os,
            .glibc = build.glibc,
            .avx = build.product->needs_avx,
            .uses_gpu = build.cuda.known(),
            .cuda = build.cuda,
            .parts = {floor_of_build(build.product->framework, build.cudnn), listed_part(build)},
            .code_unseen = true};
}

Requirements requirements_of(const Consumer& consumer, Os os) {
    Requirements requirements{.avx = consumer.needs_avx,
                              .uses_gpu = consumer.device == Device::Cuda,
                              .cuda = consumer.cuda,
                              .code_unseen = consumer.targets.empty()};
    // A program's imports reveal only its CUDA major version, which rules out too few GPUs.
    if (!requirements.uses_gpu || (consumer.is_native() && requirements.code_unseen)) {
        return requirements;
    }
    requirements.parts = {
        floor_of_build(consumer.id, consumer.cudnn),
        part_of_code(consumer.id, {}, {consumer.targets_source, consumer.targets})};
    if (requirements.code_unseen && consumer.library_code.empty() && !consumer.from_conda) {
        const Build* const listed =
            find_build(consumer.package, consumer.version, os, consumer.cuda);
        if (listed != nullptr && !listed->unconfirmed) {
            requirements.parts.push_back(listed_part(*listed));
            requirements.parts.back().decisive = false; // The installed build may be a custom one.
        }
    }
    return requirements;
}

Requirements requirements_of(const InspectedFile& file) {
    const BuildFacts& build = file.build;
    const bool unread = file.name_only || file.is_broken() ||
                        (file.libraries.empty() && file.kind != FileKind::Wheel);
    Requirements requirements{.os = build.os,
                              .architecture = build.architecture,
                              .glibc = build.glibc,
                              .avx = build.avx.value_or(false),
                              .uses_gpu = build.device == Device::Cuda,
                              .imports_driver = std::ranges::any_of(file.needs, is_driver_library),
                              .cuda = build.cuda,
                              .code_unseen = unread && !code_tells(file)};
    if (!build.product.empty() || !file.is_binary()) {
        requirements.parts = {floor_of_build(build.product, build.cudnn),
                              part_of_library(build.product, Version::parse(build.version))};
    }
    if (code_tells(file)) {
        add_read_code(file, requirements);
    } else if (unread && requirements.uses_gpu && build.os) {
        const std::string package = file.kind == FileKind::Sdk ? sdk_package : build.package;
        if (const Build* const listed = find_build(package, build.version, *build.os, build.cuda)) {
            requirements.parts.push_back(listed_part(*listed));
        }
    }
    if (file.kind == FileKind::Sdk && build.tensorrt.known()) {
        // An SDK whose own kernels suit the GPU can still be used without its TensorRT.
        requirements.parts.push_back(part_of_library("tensorrt", build.tensorrt));
        requirements.parts.back().decisive = !code_tells(file);
    }
    return requirements;
}

Requirements requirements_of_program(const InspectedFile& sdk, bool uses_tensorrt) {
    Requirements requirements = requirements_of(sdk);
    for (auto& part : requirements.parts) {
        part.decisive = part.ptx == PtxUse::Refused ? uses_tensorrt : part.decisive;
    }
    requirements.os = requirements.os.value_or(Os::Linux);
    requirements.ranges = gpu_ranges(requirements);
    return requirements;
}

} // namespace cudoctor
