#pragma once

#include <string>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Returns the top-level modules that the finder in `file` serves. A .pth file imports such a
/// finder for an editable install made with setuptools, scikit-build-core or `editables`.
std::vector<EditableModule> read_editable_finder(Collector& collector, const std::string& file);

/// True if the package's files are elsewhere, and its site folder only points to them.
bool is_editable(Collector& collector, const Package& package);

Strings python_strings(std::string_view line);

} // namespace cudoctor
