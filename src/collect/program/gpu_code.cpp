#include "collect/program/gpu_code.hpp"

#include <algorithm>

namespace cudoctor {
namespace {

GpuCode first_gpu_code(Collector& collector, const Strings& files) {
    for (const auto& path : files) {
        const auto image = collector.value_or_note(collector.images().open(path), path);
        std::vector<GpuTarget> targets =
            image ? collector.value_or_note(image->gpu_targets(), path) : std::vector<GpuTarget>();
        if (!targets.empty()) {
            return {path, significant_targets(std::move(targets))};
        }
    }
    return {};
}

} // namespace

Strings loaded_files(const Consumer& consumer, const Strings& stems, int major) {
    Strings files;
    for (const auto& stem : stems) {
        for (const auto& use : consumer.libraries) {
            if (use.chosen() != nullptr && LibraryName::parse(use.name).stem == stem &&
                (major == 0 || use.chosen()->file.abi.major() == major)) {
                files.push_back(use.chosen()->file.path);
            }
        }
    }
    return files;
}

std::vector<GpuTarget> significant_targets(std::vector<GpuTarget> targets) {
    // Paddle 2.5.2 has one entry for sm_61, and 736 for sm_70. TensorRT has 86 for sm_75, and 1,910
    // for sm_100.
    constexpr int always_enough = 64;
    const int most = targets.empty() ? 0 : std::ranges::max(targets, {}, &GpuTarget::count).count;
    std::erase_if(targets, [&](const GpuTarget& target) {
        return target.count < std::min(most / 4, always_enough);
    });
    return targets;
}

void read_gpu_targets(Collector& collector, const Strings& files, Consumer& consumer) {
    if (GpuCode code = first_gpu_code(collector, files); !code.targets.empty()) {
        consumer.targets = std::move(code.targets);
        consumer.targets_source = std::move(code.path);
    }
}

void read_library_code(Collector& collector, Consumer& consumer) {
    std::vector<Strings> products{loaded_files(consumer, {"nvinfer", "nvinfer_lean"})};
    if (const LibraryUse* const cudnn = consumer.main_cudnn()) {
        const int major = cudnn->chosen()->file.abi.major();
        Strings stems{"cudnn"};
        for (const auto& part : cudnn_layout(major).parts) {
            stems.push_back(part.stem);
        }
        products.push_back(loaded_files(consumer, stems, major));
    }
    for (const auto& files : products) {
        if (GpuCode code = first_gpu_code(collector, files); !code.targets.empty()) {
            consumer.library_code.push_back(std::move(code));
        }
    }
}

} // namespace cudoctor
