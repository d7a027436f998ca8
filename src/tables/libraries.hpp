#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace cudoctor {

/// What a library is loaded for.
enum class Feature : std::uint8_t {
    Import,
    Gpu,
    Training,
    Recurrent,
    Fused,
    Linalg,
    Fft,
    Sparse,
    Random,
    Convolution,
    TensorRt,
    Delayed,
    Unused,
    Named ///< A file holds its name, so it may open it.
};
constexpr auto names_of(Feature /*tag*/) {
    return enum_names("import", "gpu", "training", "recurrent", "fused", "linalg", "fft", "sparse",
                      "random", "convolution", "tensorrt", "delayed", "unused", "named");
}
constexpr bool is_essential(Feature feature) {
    return feature == Feature::Import || feature == Feature::Gpu;
}

/// How a function hands back its library's version.
enum class VersionStyle : std::uint8_t { Result, Pointer, CudaPointer, TwoPointers, Property };
constexpr auto names_of(VersionStyle /*tag*/) {
    return enum_names("result", "pointer", "cuda-pointer", "two-pointers", "property");
}
/// From 8907 or 91002: the libraries of NVIDIA's went to five digits when a part outgrew one.
Version version_of_number(int number);

/// A product such as cuBLAS, which may have several files. See data/libraries.toml.
struct Component {
    std::string id;
    std::string title;
    Strings stems;
    std::string package;
    std::string folder;
    std::string version_function; ///< Of its main library; empty if it has none that we call.
    VersionStyle version_style = VersionStyle::Result;
    std::string page; ///< This page says which GPUs each release supports.
};

const std::vector<Component>& components();
const Component* find_component(std::string_view id);

/// cudnn_ops64_9.dll and libcudnn_ops.so.9.1.0 both have the stem cudnn_ops and the number 9. The
/// hash that auditwheel adds to a bundled library is no part of the stem.
struct LibraryName {
    std::string stem; ///< Lower case; empty if the name is not a library's.
    Version number;

    static LibraryName parse(std::string_view file_name);
};

/// Null for a file that is none of the components'.
const Component* component_of(std::string_view file_name);
/// With no `number`, the unversioned name that Linux uses for linking.
std::string library_file_name(std::string_view stem, std::string_view number, Os os);
/// The name that a CUDA release gives the library; empty if the tables do not say.
std::string library_file_for_cuda(std::string_view stem, const Version& cuda, Os os);
/// cudart64_110.dll and libcudart.so.11.0 serve all of CUDA 11; before that, one release each.
/// Unknown for a library that is not numbered after CUDA.
Version cuda_in_library_name(const LibraryName& name);

bool is_driver_library(std::string_view file_name);
bool is_vc_runtime(std::string_view file_name);
/// Intel's or LLVM's, which refuse to share a process with another copy.
bool is_strict_openmp(std::string_view file_name);
/// glibc and the C++ runtime.
bool is_linux_runtime(std::string_view file_name);
/// Empty if it is not in the table.
std::string debian_package_of(std::string_view file_name);

struct CudnnPart {
    std::string stem;
    Feature feature = Feature::Gpu;
    bool optional = false;
    std::string version_check; ///< The export whose code holds its version, if it has one.
    Version first_release;
};
struct CudnnLayout {
    std::vector<CudnnPart> parts; ///< None before cuDNN 8; the first holds the version.
    Strings cublas_stems;
};
CudnnLayout cudnn_layout(int major);
Version minimum_capability_of_cudnn(const Version& cudnn);

struct Wheel {
    std::string package;
    Version version;
    Strings brings;     ///< The components that it depends on, which pip installs with it.
    std::string folder; ///< Of its libraries, where that is not under nvidia/.
};
/// NVIDIA's wheels of a component for a CUDA major, the preferred one first.
std::vector<Wheel> wheels_of(const Component& component, int cuda_major, Os os);
/// Where the component's wheel puts its libraries, relative to site-packages.
std::string wheel_folder(const Component& component, int cuda_major, Os os);
/// The component that a distribution such as nvidia-cublas-cu12 holds, or null.
const Component* component_of_package(std::string_view name);

} // namespace cudoctor
