// A plain framework imports its compiled files, and leaves the rest to the system's loader.
#include <algorithm>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"

namespace cudoctor {
namespace {

class PlainFramework final : public Installation {
public:
    PlainFramework(Collector& collector, const Python& python, Consumer found)
        : Installation(std::move(found)) {
        Consumer& build = description();
        for (const auto& pattern : build.profile().extensions) {
            if (std::string file = find_own_file(collector, python, build, {pattern});
                !file.empty()) {
                extensions_.push_back(std::move(file));
            }
        }
        read_gpu_targets(collector, extensions_, build);
        const DefaultBuild usual = build.profile().default_build(Version::parse(build.version));
        Strings imports;
        for (const auto& extension : extensions_) {
            append(imports, collector.describe(extension).imports);
        }
        if (!build.targets.empty() || !imports.empty()) {
            build.device = Device::Cuda;
            for (const auto& import : imports) {
                build.cuda = std::max(build.cuda, cuda_in_library_name(LibraryName::parse(import)));
            }
            build.cuda = build.cuda.known() ? build.cuda : usual.cuda;
            build.cudnn = std::max(imported_cudnn(collector, extensions_), usual.cudnn);
        }
    }

    void simulate_import(SimulatedInterpreter& interpreter) const override {
        for (const auto& extension : extensions_) {
            interpreter.load_extension(extension);
        }
    }

    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override {
        interpreter.load_named(consumer(), extensions_.front());
        interpreter.recorder().load_on_demand(consumer().cudnn, Feature::Gpu);
    }

private:
    Strings extensions_;
};

} // namespace

InstallationPointer find_plain_framework(Collector& collector, const Python& python,
                                         const std::string& id) {
    return find_installation<PlainFramework>(collector, python, id);
}

} // namespace cudoctor
