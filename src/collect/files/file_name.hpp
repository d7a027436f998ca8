#pragma once

#include <string>
#include <string_view>

#include "model/inspection.hpp"

namespace cudoctor {

/// Decodes a file name, a part of one or a URL, even if a site or a browser has changed it.
DecodedName decode_name(std::string_view typed);
/// Decodes a distribution's name and version, such as nvidia-cudnn-cu12 or 2.6.0+cu124.
DecodedName decode_release(const std::string& package, const std::string& version);

/// True if the name has the extension of a wheel, an archive, a library or a program.
bool has_file_ending(std::string name);
bool names_unfinished_download(const std::string& name);
/// True if the name has the extension of a DLL, a shared object or a Python extension.
bool names_library(std::string_view name);

} // namespace cudoctor
