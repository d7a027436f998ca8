// Simulates ONNX Runtime's loads, following core/session/provider_bridge_ort.cc and
// onnxruntime/__init__.py. A provider is loaded by its full path when a session asks for it. On
// Windows, the provider's dependencies are also searched on PATH.
#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/python/packages.hpp"

namespace cudoctor {
namespace {

class OnnxRuntime final : public Installation {
public:
    OnnxRuntime(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)) {
        Consumer& build = description();
        const auto own = [&](const std::string& name) {
            return find_own_file(collector, python, build, {"capi/" + name});
        };
        const auto provider = [&](const std::string& name) {
            return own(collector.host().is_windows() ? "onnxruntime_providers_" + name + ".dll"
                                                     : "libonnxruntime_providers_" + name + ".so");
        };
        extension_ = own("onnxruntime_pybind11_state*" + extension_ending(collector.host()));
        shared_ = provider("shared");
        cuda_ = provider("cuda");
        tensorrt_ = provider("tensorrt");
        build.build_source = collector.paths().join(build.folder, "capi/build_and_package_info.py");
        auto fields = read_assignments(collector.text(build.build_source));
        // If two ONNX Runtime packages are installed, this file belongs to the one installed last.
        const std::string& package =
            fields.contains("package_name") ? fields["package_name"] : build.package;
        if (package == "onnxruntime" && (cuda_.empty() || build.package != package)) {
            build.device = Device::Cpu;
        } else if (!cuda_.empty()) {
            build.device = Device::Cuda;
            build.cuda = Version::parse(fields["cuda_version"]).first(2);
            build.cudnn = imported_cudnn(collector, {cuda_});
            cudnn_feature_ = build.cudnn.known() ? Feature::Gpu : Feature::Convolution;
            if (!build.cudnn.known()) {
                build.cudnn = build.profile().default_build(Version::parse(build.version)).cudnn;
            }
            read_gpu_targets(collector, {cuda_}, build);
        } else if (!package.empty() && package != "onnxruntime-gpu") {
            build.device = Device::Other;
        }
        if (!collector.host().is_file(build.build_source)) {
            build.build_source = collector.paths().join(build.folder, "capi");
        }
    }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        interpreter.load_extension(extension_);
    }

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        LoadRecorder recorder = interpreter.recorder();
        const auto request = [](const std::string& path) {
            return LoadRequest{.name = path, .search = dll_search::altered_path};
        };
        if (!shared_.empty()) {
            recorder.load(request(shared_), Feature::Gpu);
        }
        recorder.load(request(cuda_), Feature::Gpu);
        interpreter.load_named(consumer(), cuda_);
        recorder.load_on_demand(consumer().cudnn, cudnn_feature_);
        // TensorRT is optional, so its provider is recorded only if it finds nvinfer.
        const Load with_tensorrt =
            tensorrt_.empty() ? Load() : interpreter.process().try_load(request(tensorrt_));
        if (find_first(with_tensorrt.steps, [](const Resolution& step) {
                return LibraryName::parse(step.name).stem == "nvinfer" && step.chosen() != nullptr;
            }) != nullptr) {
            recorder.load(request(tensorrt_), Feature::TensorRt);
        }
    }

    /// onnxruntime.preload_dlls() loads a fixed list from NVIDIA's wheels.
    void simulate_preloading(SimulatedInterpreter& interpreter) const override {
        const Os os = interpreter.host().facts().os;
        const std::string source = interpreter.collector().text(
            interpreter.host().paths().join(consumer().folder, "__init__.py"));
        if (!has_text(source, "def preload_dlls")) {
            return;
        }
        Strings names;
        for (const std::string stem :
             {"cublasLt", "cublas", "nvrtc", "curand", "cufft", "cudart"}) {
            if (const std::string name = versioned_name(consumer(), stem, os);
                !name.empty() && (os == Os::Linux || (stem != "nvrtc" && stem != "curand"))) {
                names.push_back(name);
            }
        }
        append(names, quoted_words(source, os == Os::Windows ? "64_9.dll" : "libcudnn.so."));
        interpreter.preload_from_wheels(names, Feature::Gpu);
    }

private:
    std::string extension_;
    std::string shared_;
    std::string cuda_;
    std::string tensorrt_;
    Feature cudnn_feature_ = Feature::Gpu;
};

} // namespace

InstallationPointer find_onnxruntime(Collector& collector, const Python& python) {
    return find_installation<OnnxRuntime>(collector, python, "onnxruntime");
}

} // namespace cudoctor
