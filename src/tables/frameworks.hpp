#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tables/libraries.hpp"

namespace cudoctor {

enum class FrameworkId : std::uint8_t {
    Paddle,
    Torch,
    TensorFlow,
    OnnxRuntime,
    Jax,
    CuPy,
    CTranslate2,
    TensorRt,
    CuTensor,
    Native
};
constexpr auto names_of(FrameworkId /*tag*/) {
    return enum_names("paddle", "torch", "tensorflow", "onnxruntime", "jax", "cupy", "ctranslate2",
                      "tensorrt", "cutensor", "native");
}

/// What holds for every release of a framework. data/frameworks.toml explains the fields.
struct FrameworkProfile {
    std::string title;
    Strings packages;
    std::string gpu_package;
    std::string page;
    bool serves_cpu_too = false;
    bool refuses_older_cudnn = false;
    bool few_kernels = false;
};
/// Empty for a native program.
const FrameworkProfile& profile_of(FrameworkId id);

struct NamedLoad {
    std::string stem;
    Feature feature = Feature::Gpu;
};
/// The libraries that a release opens by name.
std::vector<NamedLoad> named_loads(FrameworkId id, const Version& release, Os os);

struct DefaultBuild {
    Version cuda;
    Version cudnn;
};
/// What a release on PyPI is built for, where its files do not say. Unknown beyond the table.
DefaultBuild default_build(FrameworkId id, const Version& release);

/// The CUDA of a paddlepaddle-gpu version such as "1.8.5.post107"; unknown if it does not tell.
Version cuda_of_paddle_release(std::string_view version);

} // namespace cudoctor
