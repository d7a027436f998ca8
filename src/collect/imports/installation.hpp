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

/// An installed framework: what its files say, and how it loads its libraries. The loads are
/// played more than once, since they depend on what the process already holds.
class Installation {
public:
    explicit Installation(Consumer consumer) : consumer_(std::move(consumer)) {}
    virtual ~Installation() = default;

    const Consumer& consumer() const { return consumer_; }

    virtual void simulate_import(SimulatedInterpreter& interpreter) const = 0;
    /// What a CUDA build loads when it first works on the GPU.
    virtual void simulate_gpu_use(SimulatedInterpreter& interpreter) const = 0;
    /// Plays the function that programs may call to preload its libraries, if it has one.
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

/// The copy of `module` that `import` finds, and the framework's package that lies beside it.
std::optional<Consumer> find_framework(Collector& collector, const Python& python,
                                       const std::string& id, const std::string& module);

/// A `Kind` of installation, if `import` finds a module of the framework's own name.
template <typename Kind>
InstallationPointer find_installation(Collector& collector, const Python& python,
                                      const std::string& id) {
    auto found = find_framework(collector, python, id, profile_of(id).module);
    return found ? std::make_unique<Kind>(collector, python, std::move(*found)) : nullptr;
}

/// The first of the framework's files that is there, or else the first that it installed and that
/// is gone; empty if neither. Each pattern is relative to its folder, and may have one "*".
std::string find_own_file(Collector& collector, const Python& python, const Consumer& consumer,
                          const Strings& patterns);
/// The path of one of its Python files, which an editable install may keep with its sources.
std::string find_source_file(const Host& host, const Consumer& consumer, const std::string& name);
/// ".pyd" or ".so".
std::string extension_ending(const Host& host);

/// The assignments in the framework's `build_source`, which is noted as damaged if it lacks `key`.
std::map<std::string, std::string> read_version_file(Collector& collector, const Consumer& consumer,
                                                     const std::string& key);

/// The major of cuDNN that these libraries import; unknown if none does.
Version imported_cudnn(Collector& collector, const Strings& files);

/// The extra of a package that brings NVIDIA's wheels; empty if it has no such extra.
CudaExtra read_cuda_extra(Collector& collector, const Package* package, const std::string& extra);
/// The oldest cuDNN that the supplier accepts, which is the one that the framework was built with.
Version cudnn_of_cuda_extra(const CudaExtra& cuda_extra);
/// The CUDA major in a name such as cupy-cuda12x or tensorrt-cu12-bindings; unknown if none is.
Version cuda_in_package_name(std::string_view name);

} // namespace cudoctor
