#pragma once

#include <string>

#include "collect/program/load_recorder.hpp"

namespace cudoctor {

/// A component's library, but for zlib, which every later cuDNN still names and has linked in.
bool is_nvidias(const std::string& name);

/// The libraries that a file's strings name.
Strings names_in_file(Collector& collector, const std::string& path);

/// Whether a site has this library of its own: the driver's, and the system's. What an installer or
/// a person has put into Windows' folder is not the system's.
bool is_left_to_site(const Host& host, const LibraryUse& use);

/// Loads whatever the loaded files name and the loader finds, then what those name, and so on.
void load_what_files_name(Collector& collector, LoadRecorder& recorder, Consumer& native);

} // namespace cudoctor
