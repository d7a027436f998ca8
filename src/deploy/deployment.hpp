#pragma once

#include <optional>
#include <string>

#include "base/message.hpp"
#include "collect/files/one_file.hpp"
#include "collect/snapshot.hpp"
#include "model/deployment.hpp"
#include "os/host.hpp"

// Reads a generated project or a bundle. Nothing here writes.
namespace cudoctor {

/// The project or bundle that a path names: its folder, its settings, its manifest or its program.
/// Empty if it names neither.
std::string find_deployment(const Host& host, const std::string& path);
/// Hashes each file of a bundle.
Result<Deployment> read_deployment(const Host& host, const std::string& folder,
                                   const Progress& progress);
Result<ProjectSettings> read_settings(const Host& host, const std::string& path);

/// This machine as the bundle's program, or a program that links the project's SDK, sees it.
std::unique_ptr<Host> host_of_deployment(const Host& host, const Deployment& deployment);
/// This machine, with what the bundle's program or the SDK's library loads as its only framework.
/// Without a framework if that cannot be played here.
Snapshot collect_deployment(const Host& host, const Deployment& deployment, CollectOptions options);

} // namespace cudoctor
