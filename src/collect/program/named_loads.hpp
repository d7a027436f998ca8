#pragma once

#include <string>

#include "collect/program/load_recorder.hpp"

namespace cudoctor {

/// True for any known component's library except zlib, which later cuDNNs name but link statically.
bool is_nvidias(const std::string& name);

Strings names_in_file(Collector& collector, const std::string& path);

/// True if the deployment site has its own copy of this library, as part of the driver or the
/// system. A file that an installer or a person put into the Windows folder does not count.
bool is_left_to_site(const Host& host, const LibraryUse& use);

/// Loads the libraries that the loaded files name and the loader finds, recursively.
void load_what_files_name(Collector& collector, LoadRecorder& recorder, Consumer& native);

} // namespace cudoctor
