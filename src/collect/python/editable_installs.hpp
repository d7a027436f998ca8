#pragma once

#include <string>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// The frameworks' modules that the finder in `file` serves. A .pth file imports such a finder for
/// an editable install by setuptools, by scikit-build-core, or by a user of `editables`.
std::vector<EditableModule> read_editable_finder(Collector& collector, const std::string& file);

/// Whether the package's files are elsewhere, and its site folder only points to them.
bool is_editable(Collector& collector, const Package& package);

/// The values of the string literals in a line of Python.
Strings python_strings(std::string_view line);

} // namespace cudoctor
