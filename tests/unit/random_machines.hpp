#pragma once

#include <random>

#include "model/snapshot.hpp"
#include "tables/builds.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {

template <typename T>
const T& any_of(std::mt19937& random, const std::vector<T>& choices) {
    return choices[random() % choices.size()];
}

inline Consumer installed(const Build& build) {
    return {.id = build.product->framework,
            .package = build.package,
            .version = build.version,
            .device = build.cuda.known() ? Device::Cuda : Device::Cpu,
            .cuda = build.cuda,
            .cudnn = build.cudnn,
            .targets = build.targets,
            .needs_avx = build.product->needs_avx};
}

inline Snapshot random_machine(std::mt19937& random) {
    const Os os = random() % 2 == 0 ? Os::Linux : Os::Windows;
    const auto capability = any_of<Version>(
        random, {{2, 1}, {3, 0}, {3, 7}, {5, 2}, {6, 1}, {7, 0}, {7, 5}, {8, 9}, {9, 0}, {12, 0}});
    auto driver =
        any_of<Version>(random, {{392, 58}, {442, 19}, {472, 50}, {536, 25}, {576, 57}, {581, 29}});
    if (const Version last = generation_of(capability).last_driver; last.known()) {
        driver = std::min(driver, Version{last.major() + 2, 50});
    }
    return {{.system = {.os = os, .architecture = Architecture::X64, .glibc = {2, 35}},
             .driver = {.version = driver,
                        .cuda_level = cuda_level_of_driver(driver, os),
                        .cuda = {.outcome = ProbeOutcome::Answered}},
             .gpus = {{.name = "GPU", .capabilities = {capability}}}},
            {.python = Python{.version = {3, 6 + static_cast<int>(random() % 9)},
                              .architecture = Architecture::X64,
                              .executable = "python"}}};
}

} // namespace cudoctor
