// Simulates CuPy's loads, following cupy/_environment.py and cupy_backends/cuda/libs. CuPy links
// the CUDA runtime statically, and opens every other library when it first needs it.
#include "collect/imports/pathfinder.hpp"

namespace cudoctor {
namespace {

class CuPy final : public Installation {
public:
    CuPy(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)),
          extension_(find_own_file(collector, python, consumer(),
                                   {"_core/core.*" + extension_ending(collector.host())})),
          uses_pathfinder_(Version::parse(consumer().version) >= Version{14}) {
        Consumer& build = description();
        build.build_source = collector.paths().join(build.folder, ".data/_wheel.json");
        const std::string wheel = collector.text(build.build_source);
        build.cuda = Version::parse(after(after(wheel, "\"cuda\":"), "\""));
        if (!build.cuda.known()) {
            build.cuda = cuda_in_package_name(build.package);
        }
        build.device = build.cuda.known() ? Device::Cuda : Device::Unknown;
        // Before version 14, CuPy ignores NVIDIA's wheels and compiles with the toolkit's headers.
        build.needs_toolkit = !uses_pathfinder_;
        if (uses_pathfinder_) {
            build.cuda_extra = read_cuda_extra(collector, python.package(build.package), "ctk");
        }
    }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        const Host& host = interpreter.host();
        if (host.is_windows() && !uses_pathfinder_) {
            std::string toolkit = interpreter.variable("CUDA_PATH").value_or("");
            if (const std::string nvcc = host.find_on_path("nvcc.exe"); !host.is_folder(toolkit)) {
                toolkit = nvcc.empty() ? "" : host.paths().parent(host.paths().parent(nvcc));
            }
            for (const auto& inner : toolkit.empty() ? Strings() : Strings{"bin", "bin/x64"}) {
                interpreter.windows().add_dll_folder(host.paths().join(toolkit, inner));
            }
        }
        interpreter.load_extension(extension_);
    }

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        const Os os = interpreter.host().facts().os;
        for (const auto& [stem, feature] :
             consumer().profile().named_loads(Version::parse(consumer().version), os)) {
            if (uses_pathfinder_) {
                load_with_pathfinder(interpreter, stem, consumer().cuda, feature);
            } else if (const std::string name = versioned_name(consumer(), stem, os);
                       !name.empty()) {
                interpreter.recorder().load(interpreter.ctypes_request(name), feature);
            }
        }
    }

private:
    std::string extension_;
    bool uses_pathfinder_;
};

} // namespace

InstallationPointer find_cupy(Collector& collector, const Python& python) {
    return find_installation<CuPy>(collector, python, "cupy");
}

} // namespace cudoctor
