#pragma once

#include <optional>
#include <vector>

#include "model/finding.hpp"
#include "model/inspection.hpp"

// The rules of `inspect`. A finding's subject is the file's name.
namespace cudoctor {

struct Machine {
    Snapshot snapshot;
    bool lacks_gpu = false; ///< A machine that is described without a GPU may still have one.
};

struct Assessment {
    Findings findings;
    /// For each file, whether nothing rules it out on the machine; none if too little is known.
    std::vector<std::optional<bool>> fits;
};
Assessment assess(const Inspection& inspection, const Machine& machine);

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
Findings check_file_set(const std::vector<InspectedFile>& files, const Machine& machine);

/// Points at `cudoctor plan` where that knows the product.
Fix other_build_fix(const InspectedFile& file);
/// "cuDNN 8.6.0", "nvidia-cudnn-cu12 9.1.0.70"; empty if it is neither a product nor a package.
std::string release_title(const BuildFacts& build);
/// "CUDA 11.8", for the key and the value of a name's field.
Message describe_field(const std::string& key, const std::string& value);

} // namespace cudoctor
