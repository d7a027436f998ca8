#pragma once

#include <string>

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns the ._pth file that dictates sys.path, as in Windows' embedded Python, or "" if none.
std::string path_override_file(const Host& host, const Python& python);

/// Fills in the import path, the site folders and the editable installs as site.py would, but runs
/// no line of a .pth file. `sees_base` is false for a venv without the system's packages.
void read_import_path(Collector& collector, bool sees_base, Python& python);

} // namespace cudoctor
