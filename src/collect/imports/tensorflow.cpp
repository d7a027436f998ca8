// Simulates TensorFlow's loads, following dso_loader.cc and dlopen_checker.cc. It opens each
// library by bare name, so Windows searches PATH. On Linux its RUNPATH leads to NVIDIA's wheels.
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"

namespace cudoctor {
namespace {

/// The version is written as "11.8" on Linux, and as "64_112" on Windows.
Version parse_cuda(std::string_view text) {
    const int packed = text.starts_with("64_") ? Version::parse(text.substr(3)).major() : 0;
    return packed > 0 ? Version{packed / 10, packed % 10} : Version::parse(text).first(2);
}

class TensorFlow final : public Installation {
public:
    TensorFlow(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)) {
        const Paths paths = collector.paths();
        // TensorFlow 1.15 to 2.1 keep their files in a folder beside the module's.
        const std::string core = consumer().folder + "_core";
        if (collector.host().is_folder(core)) {
            description().folder = core;
        }
        const std::string& folder = consumer().folder;
        extension_ = find_own_file(
            collector, python, consumer(),
            {"python/_pywrap_tensorflow_internal" + extension_ending(collector.host())});
        description().needs_avx = !consumer().from_conda && !consumer().package.empty();
        read_build(collector, python);
        if (consumer().device == Device::Cuda) {
            read_gpu_targets(collector, {paths.join(folder, "libtensorflow_cc.so.2"), extension_},
                             description());
        }
    }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        interpreter.load_extension(extension_);
    }

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        const std::string caller =
            interpreter.process().loaded_path("libtensorflow_framework.so.2");
        interpreter.load_named(consumer(), caller.empty() ? extension_ : caller);
        interpreter.recorder().load_on_demand(consumer().cudnn);
    }

private:
    void read_build(Collector& collector, const Python& python) {
        Consumer& build = description();
        build.build_source = collector.paths().join(build.folder, "python/platform/build_info.py");
        // The file is one dictionary or, up to 2.2, plain assignments.
        const std::string info = collector.text(build.build_source);
        const auto value = [&](const std::string& key) {
            const Strings words = split_words(after(info, key).substr(0, 40), " '\",=:()\r\n");
            return words.empty() ? "" : words.front();
        };
        if (value("is_cuda_build") == "False") {
            build.device = value("is_rocm_build") == "True" ? Device::Other : Device::Cpu;
        }
        if (value("is_cuda_build") != "True") {
            return;
        }
        build.device = Device::Cuda;
        if (!collector.host().is_windows() && !build.from_conda) {
            build.cuda_extra =
                read_cuda_extra(collector, python.package(build.package), "and-cuda");
        }
        const std::string config = collector.text(collector.paths().join(
            build.folder, "include/external/local_config_cuda/cuda/cuda/cuda_config.h"));
        const DefaultBuild usual = build.profile().default_build(Version::parse(build.version));
        for (const Version& cuda : {parse_cuda(value("cuda_version'")),
                                    parse_cuda(after(config, "TF_CUDA_VERSION \"")), usual.cuda}) {
            build.cuda = build.cuda.known() ? build.cuda : cuda;
        }
        // The file names only cuDNN's major. A third-party build may differ from the usual one.
        const Version major =
            Version::parse(replace_all(value("cudnn_version'"), "64_", "")).first(1);
        build.cudnn = major;
        for (const Version& cudnn : {usual.cudnn, cudnn_of_cuda_extra(build.cuda_extra)}) {
            if (cudnn.known() && !build.from_conda &&
                (!major.known() || cudnn.major() == major.major())) {
                build.cudnn = cudnn;
            }
        }
    }

    std::string extension_;
};

} // namespace

InstallationPointer find_tensorflow(Collector& collector, const Python& python) {
    return find_installation<TensorFlow>(collector, python, "tensorflow");
}

} // namespace cudoctor
