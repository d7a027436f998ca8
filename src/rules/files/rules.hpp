#pragma once

#include <optional>
#include <vector>

#include "model/finding.hpp"
#include "model/inspection.hpp"

// The rules of `inspect`. A finding's subject is the file's name.
namespace cudoctor {

Assessment assess(const Inspection& inspection, const TargetMachine& machine);

/// The file is damaged, or not what its name says.
Findings check_file_itself(const InspectedFile& file);
/// Its system, processor and Python.
Findings check_file_platform(const InspectedFile& file, const Snapshot& snapshot);
/// Its GPU code and its CUDA.
Findings check_file_gpu(const InspectedFile& file, const Snapshot& snapshot);
/// Whether the two files are an exported model, and belong together.
Findings check_model_files(const InspectedModel& model);
/// Whether Paddle can open a model by this path.
Findings check_model_path(const std::string& path, Os os);
Findings check_model_with_sdk(const InspectedModel& model, const BuildFacts& sdk);
/// The same for each model among the files, if they have one SDK.
Findings check_models_with_sdk(const std::vector<InspectedFile>& files);
/// What shows only when the files are taken together.
Findings check_file_set(const std::vector<InspectedFile>& files, const TargetMachine& machine);

/// Points at `cudoctor plan` where that knows the product.
Fix other_build_fix(const InspectedFile& file);
} // namespace cudoctor
