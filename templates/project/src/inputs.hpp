#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "npy.hpp"
#include "settings.hpp"

// These functions supply the model's inputs. Your own preprocessing goes here.
namespace app {

/// A batch maps each input's name to its data.
using Batch = std::map<std::string, Array>;

/// Reads a folder with NAME.npy for each input, or the .npy file of a model's only input.
Batch read_batch(const Settings& settings, const std::filesystem::path& path);
/// Returns dummy data with the "opt" shapes. The data is the same on every run and machine.
Batch made_up_batch(const Settings& settings);
/// Returns the sorted entries of the calibration folder that `read_batch` can read.
std::vector<std::filesystem::path> calibration_batches(const Settings& settings);
/// Throws std::runtime_error for a shape outside min and max, which TensorRT would refuse.
void require_within_range(const Settings& settings, const Batch& batch);

} // namespace app
