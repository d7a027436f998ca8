#include "collect/imports/frameworks.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/python/package_health.hpp"

namespace cudoctor {
namespace {

/// True if a library in both lists resolves to different files, or is missing for only one list.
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

InstallationPointer find_with_adapter(Collector& collector, const Python& python,
                                      const std::string& id) {
    const std::map<std::string, decltype(&find_paddle)> adapters{{"paddle", find_paddle},
                                                                 {"torch", find_torch},
                                                                 {"tensorflow", find_tensorflow},
                                                                 {"onnxruntime", find_onnxruntime},
                                                                 {"jax", find_jax},
                                                                 {"cupy", find_cupy},
                                                                 {"ctranslate2", find_ctranslate2},
                                                                 {"tensorrt", find_tensorrt},
                                                                 {"cutensor", find_cutensor}};
    return adapters.contains(id) ? adapters.at(id)(collector, python)
                                 : find_plain_framework(collector, python, id);
}

class Simulation {
public:
    Simulation(Collector& collector, const Python& python)
        : collector_(&collector), python_(&python) {
        for (const auto& profile : framework_profiles()) {
            if (auto installation = find_with_adapter(collector, python, profile.id)) {
                installations_.push_back(std::move(installation));
            }
        }
    }

    std::vector<Consumer> simulate_each_alone() const {
        std::vector<Consumer> consumers;
        for (const auto& installation : installations_) {
            Consumer& consumer = consumers.emplace_back(installation->consumer());
            SimulatedInterpreter interpreter = start();
            consumer.libraries = run(interpreter, consumer.id);
        }
        return consumers;
    }

    void add_preloading(Consumer& consumer) const {
        if (std::ranges::none_of(consumer.libraries, &LibraryUse::is_gap)) {
            return;
        }
        SimulatedInterpreter interpreter = start();
        interpreter.import_framework(consumer.id);
        interpreter.preload(consumer.id);
        keep(consumer,
             {ImportOrderVariant::Kind::Preloaded, consumer.id, run(interpreter, consumer.id)});
    }

    void add_runs_after(const Consumer& first, Consumer& consumer) const {
        for (const auto kind :
             {ImportOrderVariant::Kind::AfterImportOf, ImportOrderVariant::Kind::AfterUseOf}) {
            SimulatedInterpreter interpreter = start();
            interpreter.import_framework(first.id);
            if (kind == ImportOrderVariant::Kind::AfterUseOf) {
                interpreter.use_gpu(first.id);
            }
            keep(consumer, {kind, first.id, run(interpreter, consumer.id)});
        }
    }

private:
    SimulatedInterpreter start() const { return {*collector_, *python_, installations_}; }

    static std::vector<LibraryUse> run(SimulatedInterpreter& interpreter, const std::string& id) {
        interpreter.import_framework(id);
        interpreter.use_gpu(id);
        return interpreter.libraries_of(id);
    }

    void keep(Consumer& consumer, ImportOrderVariant variant) const {
        if (disagree(variant.libraries, consumer.libraries, collector_->host())) {
            consumer.variants.push_back(std::move(variant));
        }
    }

    Collector* collector_;
    const Python* python_;
    Installations installations_;
};

} // namespace

void infer_build(Consumer& consumer) {
    for (const auto& use : consumer.libraries) {
        const LibraryName name = use.by_name ? LibraryName() : LibraryName::parse(use.name);
        if (!consumer.cuda.known()) {
            consumer.cuda = cuda_in_library_name(name);
        }
        if (name.stem == "cudnn" && !consumer.cudnn.known()) {
            consumer.cudnn = name.number.first(1);
        }
    }
}

std::vector<Consumer> collect_consumers(Collector& collector, const Python& python) {
    const Simulation simulation(collector, python);
    std::vector<Consumer> consumers = simulation.simulate_each_alone();
    for (auto& consumer : consumers) {
        if (consumer.device == Device::Cuda) {
            infer_build(consumer);
        }
        find_owners(collector, python, consumer);
        read_library_code(collector, consumer);
        for (const auto& other : consumers) {
            // A library without a module is loaded by whichever framework uses it.
            if (&other != &consumer && !other.module.empty() &&
                disagree(consumer.libraries, other.libraries, collector.host())) {
                simulation.add_runs_after(other, consumer);
            }
        }
        simulation.add_preloading(consumer);
    }
    return consumers;
}

} // namespace cudoctor
