// cuTENSOR's wheel is a folder of libraries with no module. Its users load the library by its path.
// The library imports cuBLASLt, which the wheel does not declare as a dependency.
#include "collect/imports/pathfinder.hpp"

namespace cudoctor {
namespace {

class CuTensor final : public Installation {
public:
    CuTensor(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)),
          library_(find_own_file(
              collector, python, consumer(),
              {collector.host().is_windows() ? "bin/cutensor.dll" : "lib/libcutensor.so.*"})) {}

    void simulate_import(SimulatedInterpreter& /*interpreter*/) const override {}

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        if (!library_.empty()) {
            load_after_its_imports(interpreter, library_, Feature::Gpu);
        }
    }

private:
    std::string library_;
};

} // namespace

InstallationPointer find_cutensor(Collector& collector, const Python& python) {
    const FrameworkProfile& profile = profile_of("cutensor");
    for (const auto& name : profile.packages) {
        if (const Package* const package = python.package(name)) {
            return std::make_unique<CuTensor>(
                collector, python,
                Consumer{.id = "cutensor",
                         .title = profile.title,
                         .architecture = python.architecture,
                         .is_store_app = python.is_store_app,
                         .package = name,
                         .version = package->version,
                         .folder = collector.paths().join(package->site, "cutensor"),
                         .device = Device::Cuda,
                         .cuda = cuda_in_package_name(name)});
        }
    }
    return nullptr;
}

} // namespace cudoctor
