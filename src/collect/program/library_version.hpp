#pragma once

#include <string_view>

#include "collect/collector.hpp"

namespace cudoctor {

/// Fills in the version of one of NVIDIA's libraries, and for cuDNN its CUDA, without loading it.
void read_library_version(Collector& collector, LibraryFile& file);

/// Returns the file version in a DLL's version resource, or an unknown version.
Version dll_file_version(Collector& collector, const std::string& path);

/// Returns the CUDA version of the first of these library names that reveals one, if any.
Version cuda_in_library_names(const Strings& names);

/// Returns the number of `#define NAME number` in a C header, or 0 if there is none.
int defined_number(std::string_view header, std::string_view name);

} // namespace cudoctor
