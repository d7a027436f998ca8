#pragma once

#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

// See data/bundling.toml. Each function takes a file's name without its folder.
namespace cudoctor {

/// Whether its stem is one of these, of which one that ends in * is a prefix.
bool has_stem_among(std::string_view file_name, const Strings& stems);

/// Any of the driver's files, where `is_driver_library` knows only those that answer for CUDA.
bool belongs_to_driver(std::string_view file_name);
bool belongs_to_linux(std::string_view file_name);
bool is_linux_cpp_runtime(std::string_view file_name);
bool is_debug_runtime(std::string_view file_name);
/// Whether every Windows has it, whatever its version resource says.
bool is_core_of_windows(std::string_view file_name);
/// Whether it is a runtime of Microsoft's that a program must bring along.
bool is_redistributable(std::string_view file_name);
/// Whether Windows' own copy is of no use to a program that was built with the library's SDK.
bool has_namesake_in_windows(std::string_view file_name);

struct LibraryParts {
    Strings beside; ///< Stems in its own folder.
    Strings cuda;   ///< Stems of NVIDIA's.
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
/// "nvinfer_10.dll" from TensorRT 10 on. On Linux with the major, if that is known.
std::string tensorrt_file_name(std::string_view stem, const Version& tensorrt, Os os);

} // namespace cudoctor
