// Simulates CTranslate2's loads, following ctranslate2/__init__.py and src/cuda/cublas_stub.cc. Up
// to 4.6 its wheels hold cuDNN's main library, but none of the parts that this library opens.
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"

namespace cudoctor {
namespace {

class CTranslate2 final : public Installation {
public:
    CTranslate2(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)),
          extension_(find_own_file(collector, python, consumer(),
                                   {"_ext.*" + extension_ending(collector.host())})),
          // Only speech models have convolutions.
          cudnn_feature_(python.package("faster-whisper") != nullptr ? Feature::Gpu
                                                                     : Feature::Convolution) {
        const Host& host = collector.host();
        Consumer& build = description();
        const Strings cores = host.is_windows()
                                  ? host.entries(build.folder, "ctranslate2.dll")
                                  : host.entries(build.folder + ".libs", "libctranslate2");
        read_gpu_targets(collector, cores, build);
        if (!build.targets.empty()) {
            build.device = Device::Cuda;
            build.cuda = build.profile().default_build(Version::parse(build.version)).cuda;
            build.cudnn = imported_cudnn(collector, cores);
        }
        imports_torch_ = has_text(collector.text(host.paths().join(build.folder, "__init__.py")),
                                  "\nfrom ctranslate2 import converters");
    }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        const Host& host = interpreter.host();
        if (host.is_windows()) {
            interpreter.windows().add_dll_folder(consumer().folder);
            for (const auto& dll : host.entries(consumer().folder, "", ".dll")) {
                const bool left_over =
                    component_of(host.paths().name(dll)) != nullptr && !consumer().cudnn.known();
                interpreter.recorder().load(interpreter.ctypes_request(dll),
                                            left_over ? Feature::Unused : Feature::Import);
            }
        }
        interpreter.load_extension(extension_);
        if (imports_torch_) {
            interpreter.import_framework("torch");
        }
    }

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        const std::string toolkit = interpreter.variable("CUDA_PATH").value_or("");
        if (interpreter.host().is_windows() && !toolkit.empty()) {
            interpreter.windows().set_dll_folder(interpreter.host().paths().join(toolkit, "bin"));
        }
        interpreter.load_named(consumer(), consumer().targets_source);
        interpreter.recorder().load_on_demand(consumer().cudnn, cudnn_feature_);
    }

private:
    std::string extension_;
    Feature cudnn_feature_;
    bool imports_torch_ = false; ///< Its converters import PyTorch if that is installed.
};

} // namespace

InstallationPointer find_ctranslate2(Collector& collector, const Python& python) {
    return find_installation<CTranslate2>(collector, python, "ctranslate2");
}

} // namespace cudoctor
