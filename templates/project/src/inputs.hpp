#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "npy.hpp"
#include "settings.hpp"

// Where the model's inputs come from. Your own preprocessing goes here.
namespace app {

/// By the input's name.
using Batch = std::map<std::string, Array>;

/// A folder with NAME.npy for each input, or the .npy of a model's only input.
Batch read_batch(const Settings& settings, const std::filesystem::path& path);
/// The same on every run and machine, of the shapes "opt".
Batch made_up_batch(const Settings& settings);
/// What `read_batch` takes among the entries of the calibration data's folder, sorted.
std::vector<std::filesystem::path> calibration_batches(const Settings& settings);
/// TensorRT takes no shape outside min and max. Throws std::runtime_error.
void require_within_range(const Settings& settings, const Batch& batch);

} // namespace app
