#pragma once

#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

// See data/bundling.toml. Each function takes a file's name without its folder.
namespace cudoctor {

/// True if the file's stem is in `stems`. An entry that ends in * matches as a prefix.
bool has_stem_among(std::string_view file_name, const Strings& stems);

/// True for any file of the driver. `is_driver_library` matches only the CUDA and NVML libraries.
bool belongs_to_driver(std::string_view file_name);
bool belongs_to_linux(std::string_view file_name);
bool is_linux_cpp_runtime(std::string_view file_name);
bool is_debug_runtime(std::string_view file_name);
/// True if every Windows has this DLL, whatever its version resource says.
bool is_core_of_windows(std::string_view file_name);
/// True if the file is a Microsoft runtime that a program must ship with.
bool is_redistributable(std::string_view file_name);
/// True if Windows has a DLL of this name that cannot replace the one from the library's SDK.
bool has_namesake_in_windows(std::string_view file_name);

struct LibraryParts {
    Strings beside; ///< The stems of parts that are in the library's own folder.
    Strings cuda;   ///< The stems of parts that are NVIDIA's libraries.
    Strings needs;
};
LibraryParts parts_of_library(std::string_view file_name);

struct PaddleLayout {
    Strings libraries;
    Strings optional;
    Strings optional_cuda;
};
const PaddleLayout& paddle_layout();
bool is_paddles_own(std::string_view file_name);
std::string paddle_mkl_name(Os os);
/// The name includes the major version on Linux if known, and on Windows since TensorRT 10.
std::string tensorrt_file_name(std::string_view stem, const Version& tensorrt, Os os);

} // namespace cudoctor
