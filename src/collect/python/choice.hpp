#pragma once

#include <string>

#include "base/message.hpp"
#include "base/result.hpp"
#include "collect/collector.hpp"

namespace cudoctor {

struct ChosenPython {
    std::string executable; ///< Empty if the machine has none.
    PythonChoice choice;
};

/// The interpreter that `target` names, or with no target the one that `python` would run.
Result<ChosenPython> choose_python(Collector& collector, const std::string& target);

/// The package family, such as PythonSoftwareFoundation.Python.3.11_qbz5n2kfra8p0, if the
/// interpreter is the Microsoft Store's; else empty.
std::string store_package_of(const Host& host, const std::string& executable);

} // namespace cudoctor
