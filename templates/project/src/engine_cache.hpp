#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "settings.hpp"

namespace app {

/// Keeps TensorRT's engines in a folder for exactly this model, these settings and this machine.
/// Paddle's own key leaves out the weights, the shapes, the GPU and every version, so in a shared
/// folder it would load the engine of last week's weights.
class EngineCache {
public:
    /// `machine` names the GPU and the versions of the driver, Paddle and TensorRT.
    EngineCache(const Settings& settings, const std::string& machine);

    const std::filesystem::path& folder() const { return folder_; }
    std::size_t engines() const { return count("trt_serialized_"); }
    bool has_calibration() const { return count("trt_calib_") > 0; }
    /// Paddle writes its int8 tables beside the model, and looks for them in the cache.
    void collect_calibration(const Settings& settings) const;

private:
    std::size_t count(const std::string& prefix) const;

    std::filesystem::path folder_;
};

} // namespace app
