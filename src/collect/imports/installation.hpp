#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

class SimulatedInterpreter;

/// Describes an installed framework, and simulates how it loads its libraries. The loads are
/// simulated more than once, since they depend on what the process has already loaded.
class Installation {
public:
    explicit Installation(Consumer consumer) : consumer_(std::move(consumer)) {}
    virtual ~Installation() = default;

    const Consumer& consumer() const { return consumer_; }

    virtual void simulate_import(SimulatedInterpreter& interpreter) const = 0;
    /// Simulates the loads of a CUDA build when it first uses the GPU.
    virtual void simulate_gpu_use(SimulatedInterpreter& interpreter) const = 0;
    /// Simulates the framework's optional function for preloading its libraries, if it has one.
    virtual void simulate_preloading(SimulatedInterpreter& /*interpreter*/) const {}

protected:
    Consumer& description() { return consumer_; }

private:
    Consumer consumer_;
};
using InstallationPointer = std::unique_ptr<Installation>;
using Installations = std::vector<InstallationPointer>;

// Each of these returns null if the framework is not installed.
InstallationPointer find_plain_framework(Collector& collector, const Python& python,
                                         const std::string& id);
InstallationPointer find_paddle(Collector& collector, const Python& python);
InstallationPointer find_torch(Collector& collector, const Python& python);
InstallationPointer find_tensorflow(Collector& collector, const Python& python);
InstallationPointer find_onnxruntime(Collector& collector, const Python& python);
InstallationPointer find_jax(Collector& collector, const Python& python);
InstallationPointer find_cupy(Collector& collector, const Python& python);
InstallationPointer find_ctranslate2(Collector& collector, const Python& python);
InstallationPointer find_tensorrt(Collector& collector, const Python& python);
InstallationPointer find_cutensor(Collector& collector, const Python& python);

/// Finds the copy of `module` that `import` would use, and the framework's package beside it.
std::optional<Consumer> find_framework(Collector& collector, const Python& python,
                                       const std::string& id, const std::string& module);

/// Creates an installation of type `Kind` if `import` finds the framework's module.
template <typename Kind>
InstallationPointer find_installation(Collector& collector, const Python& python,
                                      const std::string& id) {
    auto found = find_framework(collector, python, id, profile_of(id).module);
    return found ? std::make_unique<Kind>(collector, python, std::move(*found)) : nullptr;
}

/// Returns the first existing file that matches, or else the first that was installed and is gone,
/// or else "". Each pattern is relative to the framework's folder, and may have one "*".
std::string find_own_file(Collector& collector, const Python& python, const Consumer& consumer,
                          const Strings& patterns);
std::string extension_ending(const Host& host);

/// Reads the assignments in `build_source`. The file is noted as damaged if it lacks `key`.
std::map<std::string, std::string> read_version_file(Collector& collector, const Consumer& consumer,
                                                     const std::string& key);

/// Returns the major version of cuDNN that these libraries import, or an unknown version.
Version imported_cudnn(Collector& collector, const Strings& files);

/// Reads the extra that installs NVIDIA's wheels. The result is empty if the package lacks it.
CudaExtra read_cuda_extra(Collector& collector, const Package* package, const std::string& extra);
/// Returns the oldest cuDNN that the extra accepts, which is the one the framework was built with.
Version cudnn_of_cuda_extra(const CudaExtra& cuda_extra);
/// Returns the CUDA version in a name such as cupy-cuda12x or tensorrt-cu12-bindings, if any.
Version cuda_in_package_name(std::string_view name);

} // namespace cudoctor
