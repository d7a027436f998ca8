#pragma once

#include <optional>
#include <string>

#include "model/deployment.hpp"
#include "model/finding.hpp"
#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// True if PyInstaller built the program. Its Python code decides at run time what it loads.
bool is_frozen_python(const Host& host, const std::string& program);

/// Reports a program that uses a non-standard dynamic loader, or that embeds a Python whose
/// standard library is not in the manifest.
Findings check_program_runtime(const Consumer& program, const std::string& interpreter,
                               const BundleManifest& manifest);

} // namespace cudoctor
