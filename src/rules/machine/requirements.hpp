#pragma once

#include <optional>
#include <string>

#include "model/finding.hpp"
#include "model/requirements.hpp"

// These rules put the verdicts of fit/ into findings for every command. `title` names the build.
// The caller adds the steps to get another build, because only it knows what the build is.
namespace cudoctor {

std::optional<Finding> check_platform(const System& system, const Requirements& requirements,
                                      const std::string& title, bool is_program);
std::optional<Finding> check_avx(const System& system, const Requirements& requirements,
                                 const std::string& title, Message other_build);
/// The finding has a fix only if another GPU runs the build.
std::optional<Finding> check_gpu_architecture(const Machine& machine,
                                              const Requirements& requirements,
                                              const std::string& title);
/// The finding's fix installs a newer driver, and is empty if no newer driver supports the GPU.
std::optional<Finding> check_driver_version(const Machine& machine,
                                            const Requirements& requirements,
                                            const std::string& title);
/// If the GPU fails with any driver, the driver's finding becomes a consequence of the GPU's.
Findings combine_gpu_and_driver(std::optional<Finding> gpu, std::optional<Finding> driver);

} // namespace cudoctor
