#pragma once

#include <optional>
#include <string>

#include "model/deployment.hpp"
#include "model/finding.hpp"
#include "model/snapshot.hpp"
#include "os/host.hpp"

// What a program needs in order to start, besides the libraries that the loader finds for it.
namespace cudoctor {

/// Whether PyInstaller made the program. Its Python code decides what it loads, which no file
/// shows.
bool is_frozen_python(const Host& host, const std::string& program);

/// Reports a program that names a loader of its own, or that embeds a Python whose standard library
/// is not among the manifest's files.
Findings check_program_runtime(const Consumer& program, const std::string& interpreter,
                               const BundleManifest& manifest);

} // namespace cudoctor
