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

/// The purpose for which a library is loaded.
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
    Named ///< A file contains the library's name, so it may open the library.
};
constexpr auto names_of(Feature /*tag*/) {
    return enum_names("import", "gpu", "training", "recurrent", "fused", "linalg", "fft", "sparse",
                      "random", "convolution", "tensorrt", "delayed", "unused", "named");
}
constexpr bool is_essential(Feature feature) {
    return feature == Feature::Import || feature == Feature::Gpu;
}

/// The way in which a library's version function returns the version.
enum class VersionStyle : std::uint8_t { Result, Pointer, CudaPointer, TwoPointers, Property };
constexpr auto names_of(VersionStyle /*tag*/) {
    return enum_names("result", "pointer", "cuda-pointer", "two-pointers", "property");
}
/// Decodes a number such as 8907 (8.9.7) or 91002 (9.10.2), which has a two-digit minor version.
Version version_of_number(int number);

/// A product such as cuBLAS, which may have several files. See data/libraries.toml.
struct Component {
    std::string id;
    std::string title;
    Strings stems;
    std::string package;
    std::string folder;
    std::string version_function; ///< The main library's version function, if cudoctor calls one.
    VersionStyle version_style = VersionStyle::Result;
    std::string page; ///< This page says which GPUs each release supports.
};

const std::vector<Component>& components();
const Component* find_component(std::string_view id);

/// cudnn_ops64_9.dll and libcudnn_ops.so.9.1.0 both have the stem cudnn_ops and the number 9. The
/// stem excludes the hash that auditwheel adds to a bundled library.
struct LibraryName {
    std::string stem; ///< The stem is in lower case, and empty if the file is not a library.
    Version number;

    static LibraryName parse(std::string_view file_name);
};

const Component* component_of(std::string_view file_name);
/// On Linux, an empty `number` gives the unversioned name that the linker uses.
std::string library_file_name(std::string_view stem, std::string_view number, Os os);
/// Returns the library's file name in a CUDA release, or "" if the tables do not have it.
std::string library_file_for_cuda(std::string_view stem, const Version& cuda, Os os);
/// Returns an unknown version for a library that is not numbered after CUDA. cudart64_110.dll and
/// libcudart.so.11.0 serve all of CUDA 11, whereas each earlier release has its own name.
Version cuda_in_library_name(const LibraryName& name);

bool is_driver_library(std::string_view file_name);
bool is_vc_runtime(std::string_view file_name);
/// True for Intel's and LLVM's OpenMP runtimes, which refuse to share a process with another copy.
bool is_strict_openmp(std::string_view file_name);
/// True for the libraries of glibc and the C++ runtime.
bool is_linux_runtime(std::string_view file_name);

struct CudnnPart {
    std::string stem;
    Feature feature = Feature::Gpu;
    bool optional = false;
    std::string version_check; ///< The export whose code holds the part's version, if any.
    Version first_release;
};
struct CudnnLayout {
    std::vector<CudnnPart> parts; ///< The list is empty before cuDNN 8. Part 0 holds the version.
    Strings cublas_stems;
};
CudnnLayout cudnn_layout(int major);
Version minimum_capability_of_cudnn(const Version& cudnn);

struct Wheel {
    std::string package;
    Version version;
    Strings brings;     ///< The components that pip installs with this wheel as dependencies.
    std::string folder; ///< The folder of the wheel's libraries, if that is not under nvidia/.
};
/// Returns NVIDIA's wheels of a component for a CUDA major version, the preferred one first.
std::vector<Wheel> wheels_of(const Component& component, int cuda_major, Os os);
/// Returns the folder of the wheel's libraries, relative to site-packages.
std::string wheel_folder(const Component& component, int cuda_major, Os os);
/// Returns the component in a package such as nvidia-cublas-cu12, or null.
const Component* component_of_package(std::string_view name);

} // namespace cudoctor
