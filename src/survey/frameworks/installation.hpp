#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "survey/surveyor.hpp"

namespace cudoctor {

class Rehearsal;

/// An installed framework: what its files say, and how it loads its libraries. The loads are
/// played more than once, since they depend on what the process already holds.
class Installation {
public:
    explicit Installation(Framework framework) : framework_(std::move(framework)) {}
    virtual ~Installation() = default;

    const Framework& framework() const { return framework_; }

    virtual void play_import(Rehearsal& rehearsal) const = 0;
    /// What a CUDA build loads when it first works on the GPU.
    virtual void play_gpu_use(Rehearsal& rehearsal) const = 0;
    /// Plays the function that programs may call to preload its libraries, if it has one.
    virtual void play_preloading(Rehearsal& /*rehearsal*/) const {}

protected:
    Framework& description() { return framework_; }

private:
    Framework framework_;
};
using InstallationPointer = std::unique_ptr<Installation>;
using Installations = std::vector<InstallationPointer>;

// Each is null if the framework is not installed.
InstallationPointer find_paddle(Surveyor& surveyor, const Python& python);
InstallationPointer find_torch(Surveyor& surveyor, const Python& python);
InstallationPointer find_tensorflow(Surveyor& surveyor, const Python& python);
InstallationPointer find_onnxruntime(Surveyor& surveyor, const Python& python);
InstallationPointer find_jax(Surveyor& surveyor, const Python& python);
InstallationPointer find_cupy(Surveyor& surveyor, const Python& python);
InstallationPointer find_ctranslate2(Surveyor& surveyor, const Python& python);
InstallationPointer find_tensorrt(Surveyor& surveyor, const Python& python);
InstallationPointer find_cutensor(Surveyor& surveyor, const Python& python);

/// The copy of `module` that `import` finds, and the framework's package that lies beside it.
std::optional<Framework> find_framework(Surveyor& surveyor, const Python& python, FrameworkId id,
                                        const std::string& module);

/// A `Kind` of installation, if `import` finds a module of the framework's own name.
template <typename Kind>
InstallationPointer find_installation(Surveyor& surveyor, const Python& python, FrameworkId id) {
    auto found = find_framework(surveyor, python, id, std::string(name_of(id)));
    return found ? std::make_unique<Kind>(surveyor, python, std::move(*found)) : nullptr;
}

/// The first of the framework's files that is there, or else the first that it installed and that
/// is gone; empty if neither. Each pattern is relative to its folder, and may have one "*".
std::string find_own_file(Surveyor& surveyor, const Python& python, const Framework& framework,
                          const Strings& patterns);
/// The path of one of its Python files, which an editable install may keep with its sources.
std::string find_source_file(const Host& host, const Framework& framework, const std::string& name);
/// ".pyd" or ".so".
std::string extension_ending(const Host& host);

/// The assignments in the framework's `build_source`, which is noted as damaged if it lacks `key`.
std::map<std::string, std::string> read_version_file(Surveyor& surveyor, const Framework& framework,
                                                     const std::string& key);

/// The major of cuDNN that these libraries import; unknown if none does.
Version imported_cudnn(Surveyor& surveyor, const Strings& files);

/// The extra of a package that brings NVIDIA's wheels; empty if it has no such extra.
Supplier read_supplier(Surveyor& surveyor, const Package* package, const std::string& extra);
/// The oldest cuDNN that the supplier accepts, which is the one that the framework was built with.
Version cudnn_of_supplier(const Supplier& supplier);
/// The CUDA major in a name such as cupy-cuda12x or tensorrt-cu12-bindings; unknown if none is.
Version cuda_in_package_name(std::string_view name);

} // namespace cudoctor
