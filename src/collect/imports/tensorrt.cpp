// Simulates TensorRT's bindings, following python/packaging. Their libraries are in a package
// beside them or, up to 8.6.0, in their own folder. Failing that, they search PATH on Windows.
#include <algorithm>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/library_version.hpp"

namespace cudoctor {
namespace {

class TensorRt final : public Installation {
public:
    TensorRt(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)),
          extension_(find_own_file(collector, python, consumer(),
                                   {"tensorrt*" + extension_ending(collector.host())})) {
        Consumer& build = description();
        build.device = Device::Cuda;
        build.cuda = cuda_in_package_name(build.package);
        if (build.package.ends_with("-bindings")) {
            build.cuda_extra.request =
                replace_all(build.package, "-bindings", "-libs") + "==" + build.version;
        }
        const std::string libs = std::string(before(build.module, "_bindings")) + "_libs";
        for (const auto& site : python.import_path) {
            if (libs_.empty() && collector.host().is_folder(collector.paths().join(site, libs))) {
                libs_ = collector.paths().join(site, libs);
            }
        }
        if (collector.host().is_windows() && libs_.empty() && has_bindings()) {
            read_names_for_path(collector);
        }
    }

    bool has_bindings() const { return !extension_.empty(); }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        const Host& host = interpreter.host();
        for (const auto& file : host.entries(libs_.empty() ? consumer().folder : libs_)) {
            if (component_of(host.paths().name(file)) != nullptr) {
                interpreter.recorder().preload(interpreter.ctypes_request(file), Feature::Import);
            }
        }
        load_from_path(interpreter);
        interpreter.load_extension(extension_);
    }

    void simulate_gpu_use(SimulatedInterpreter& /*interpreter*/) const override {}

private:
    /// The bindings from NVIDIA's archive reveal their CUDA version only in these library names.
    void read_names_for_path(Collector& collector) {
        // Up to TensorRT 8.6, the list has cuBLAS and cuDNN too, which the plug-ins import.
        const std::string source =
            collector.text(collector.paths().join(consumer().folder, "__init__.py"));
        names_for_path_ = quoted_words(source, "64_");
        append(names_for_path_, collector.describe(extension_).imports);
        if (!consumer().cuda.known()) {
            description().cuda = cuda_in_library_names(names_for_path_);
        }
        // TensorRT 10.0 to 10.8 go on without these two, and one's name is an unfilled template.
        std::erase_if(names_for_path_, [&](const std::string& name) {
            const bool optional =
                std::ranges::any_of(Strings{"cudnn", "cublas"}, [&](const auto& start) {
                    return name.starts_with(start) &&
                           has_text(source, "startswith(\"" + start + "\")");
                });
            return optional || has_text(name, "#");
        });
        repackaged_ = has_text(source, "\"tensorrt.libs\"");
    }

    void load_from_path(SimulatedInterpreter& interpreter) const {
        const Host& host = interpreter.host();
        const Paths paths = host.paths();
        Strings folders = names_for_path_.empty() ? Strings() : interpreter.windows().path();
        if (repackaged_) {
            folders.push_back(paths.join(paths.parent(consumer().folder), "tensorrt.libs"));
        }
        for (const auto& name : names_for_path_) {
            std::vector<LoadRequest> requests;
            for (const auto& entry : folders) {
                requests.push_back(
                    interpreter.ctypes_request(paths.join(host.absolute(entry), name)));
            }
            interpreter.recorder().load_first(requests, name, Feature::Import);
        }
    }

    std::string extension_;
    std::string libs_; ///< This is the folder of the package with the libraries, if there is one.
    Strings names_for_path_;
    bool repackaged_ = false; ///< True if the bindings look in tensorrt.libs after PATH.
};

} // namespace

InstallationPointer find_tensorrt(Collector& collector, const Python& python) {
    for (const std::string module :
         {"tensorrt_bindings", "tensorrt", "tensorrt_lean_bindings", "tensorrt_lean"}) {
        if (auto found = find_framework(collector, python, "tensorrt", module)) {
            if (auto tensorrt = std::make_unique<TensorRt>(collector, python, std::move(*found));
                tensorrt->has_bindings()) {
                return tensorrt;
            }
        }
    }
    return nullptr;
}

} // namespace cudoctor
