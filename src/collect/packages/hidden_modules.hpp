#pragma once

#include <vector>

#include "collect/packages/module_finder.hpp"

namespace cudoctor {

/// Finds the user's files, in the current folder and on PYTHONPATH, that hide a module in use.
std::vector<HiddenModule> find_hidden_modules(const Host& host, const Python& python,
                                              const InstalledFiles& installed,
                                              ModuleFinder& finder);

} // namespace cudoctor
