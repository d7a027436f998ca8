#pragma once

#include <string>

#include "base/message.hpp"
#include "base/result.hpp"
#include "collect/collector.hpp"

namespace cudoctor {

struct ChosenPython {
    std::string executable; ///< This is empty if the machine has no Python.
    PythonChoice choice;
};

/// Returns the interpreter that `target` names, or with no target the one that `python` would run.
Result<ChosenPython> choose_python(Collector& collector, const std::string& target);

/// Returns the package family of a Microsoft Store Python, such as
/// PythonSoftwareFoundation.Python.3.11_qbz5n2kfra8p0, or "" for any other interpreter.
std::string store_package_of(const Host& host, const std::string& executable);

} // namespace cudoctor
