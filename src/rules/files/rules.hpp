#pragma once

#include <optional>
#include <vector>

#include "model/finding.hpp"
#include "model/inspection.hpp"

// These rules serve `inspect`. A finding's subject is the file's name.
namespace cudoctor {

Assessment assess(const Inspection& inspection, const TargetMachine& machine);

/// Reports a file that is damaged or whose content does not match its name.
Findings check_file_itself(const InspectedFile& file);
Findings check_file_platform(const InspectedFile& file, const Snapshot& snapshot);
/// Checks the file's GPU code and CUDA version against the machine.
Findings check_file_gpu(const InspectedFile& file, const Snapshot& snapshot);
/// Checks an add-on against its anchor: one among `files`, or else the installed one.
std::optional<Finding> check_file_addon(const InspectedFile& file,
                                        const std::vector<InspectedFile>& files,
                                        const Snapshot& snapshot);
/// Checks that the graph and the weights are an exported model and belong together.
Findings check_model_files(const InspectedModel& model);
Findings check_model_path(const std::string& path, Os os);
Findings check_model_with_sdk(const InspectedModel& model, const BuildFacts& sdk);
/// Checks each model among the files against the SDK, if the files include exactly one SDK.
Findings check_models_with_sdk(const std::vector<InspectedFile>& files);
/// Reports incompatibilities between the files.
Findings check_file_set(const std::vector<InspectedFile>& files, const TargetMachine& machine);

/// Recommends `cudoctor plan` if that command knows the product.
Fix other_build_fix(const InspectedFile& file);

} // namespace cudoctor
