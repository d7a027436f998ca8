#include "collect/imports/frameworks.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/python/package_health.hpp"

namespace cudoctor {
namespace {

/// Whether a library that both name would be another file, or absent, for one of them.
bool disagree(const std::vector<LibraryUse>& ours, const std::vector<LibraryUse>& theirs,
              const Host& host) {
    const auto file_of = [&](const LibraryUse& use) {
        return use.chosen() != nullptr ? host.paths().key(host.real_path(use.chosen()->file.path))
                                       : "";
    };
    return std::ranges::any_of(ours, [&](const LibraryUse& use) {
        const auto* other = find_first(theirs, [&](const LibraryUse& candidate) {
            return equal_ignoring_case(candidate.name, use.name);
        });
        return other != nullptr && file_of(use) != file_of(*other);
    });
}

class Simulation {
public:
    Simulation(Collector& collector, const Python& python)
        : collector_(&collector), python_(&python) {
        for (const auto find :
             {find_paddle, find_torch, find_tensorflow, find_onnxruntime, find_jax, find_cupy,
              find_ctranslate2, find_tensorrt, find_cutensor}) {
            if (auto installation = find(collector, python)) {
                installations_.push_back(std::move(installation));
            }
        }
    }

    std::vector<Framework> simulate_each_alone() const {
        std::vector<Framework> frameworks;
        for (const auto& installation : installations_) {
            Framework& framework = frameworks.emplace_back(installation->framework());
            SimulatedInterpreter interpreter = start();
            framework.libraries = run(interpreter, framework.id);
        }
        return frameworks;
    }

    void add_preloading(Framework& framework) const {
        if (std::ranges::none_of(framework.libraries, &LibraryUse::is_gap)) {
            return;
        }
        SimulatedInterpreter interpreter = start();
        interpreter.import_framework(framework.id);
        interpreter.preload(framework.id);
        keep(framework,
             {ImportOrderVariant::Kind::Preloaded, framework.id, run(interpreter, framework.id)});
    }

    void add_runs_after(const Framework& first, Framework& framework) const {
        for (const auto kind :
             {ImportOrderVariant::Kind::AfterImportOf, ImportOrderVariant::Kind::AfterUseOf}) {
            SimulatedInterpreter interpreter = start();
            interpreter.import_framework(first.id);
            if (kind == ImportOrderVariant::Kind::AfterUseOf) {
                interpreter.use_gpu(first.id);
            }
            keep(framework, {kind, first.id, run(interpreter, framework.id)});
        }
    }

private:
    SimulatedInterpreter start() const { return {*collector_, *python_, installations_}; }

    static std::vector<LibraryUse> run(SimulatedInterpreter& interpreter, FrameworkId id) {
        interpreter.import_framework(id);
        interpreter.use_gpu(id);
        return interpreter.libraries_of(id);
    }

    void keep(Framework& framework, ImportOrderVariant variant) const {
        if (disagree(variant.libraries, framework.libraries, collector_->host())) {
            framework.variants.push_back(std::move(variant));
        }
    }

    Collector* collector_;
    const Python* python_;
    Installations installations_;
};

} // namespace

void infer_build(Framework& framework) {
    for (const auto& use : framework.libraries) {
        const LibraryName name = use.by_name ? LibraryName() : LibraryName::parse(use.name);
        if (!framework.cuda.known()) {
            framework.cuda = cuda_in_library_name(name);
        }
        if (name.stem == "cudnn" && !framework.cudnn.known()) {
            framework.cudnn = name.number.first(1);
        }
    }
}

std::vector<Framework> collect_frameworks(Collector& collector, const Python& python) {
    const Simulation cast(collector, python);
    std::vector<Framework> frameworks = cast.simulate_each_alone();
    for (auto& framework : frameworks) {
        if (framework.device == Device::Cuda) {
            infer_build(framework);
        }
        find_owners(collector, python, framework);
        read_library_code(collector, framework);
        for (const auto& other : frameworks) {
            // A library without a module is loaded by whichever framework uses it.
            if (&other != &framework && !other.module.empty() &&
                disagree(framework.libraries, other.libraries, collector.host())) {
                cast.add_runs_after(other, framework);
            }
        }
        cast.add_preloading(framework);
    }
    return frameworks;
}

} // namespace cudoctor
