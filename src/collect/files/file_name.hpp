#pragma once

#include <string>
#include <string_view>

#include "model/inspection.hpp"

namespace cudoctor {

/// Reads a file's name, a piece of one or a URL, however a site or a browser has respelt it.
DecodedName decode_name(std::string_view typed);
/// What a distribution's name and version alone say, as in nvidia-cudnn-cu12 or 2.6.0+cu124.
DecodedName decode_release(const std::string& package, const std::string& version);

/// Whether it ends as a wheel, an archive, a library or a program does.
bool has_file_ending(std::string name);
/// Whether it ends as a download does that is still running or was broken off.
bool names_unfinished_download(const std::string& name);
/// Whether it ends as a DLL, a shared object or a Python extension does.
bool names_library(std::string_view name);

} // namespace cudoctor
