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

using VariantKind = ImportOrderVariant::Kind;

std::vector<LibraryUse> run(SimulatedInterpreter& interpreter, const std::string& id) {
    interpreter.import_framework(id);
    interpreter.use_gpu(id);
    return interpreter.libraries_of(id);
}

/// Runs the consumer after the framework `first`, and keeps that variant if it changes the loads.
void try_variant(SimulatedInterpreter interpreter, VariantKind kind, const std::string& first,
                 Consumer& consumer) {
    const Host& host = interpreter.host();
    interpreter.import_framework(first);
    if (kind == VariantKind::Preloaded) {
        interpreter.preload(first);
    } else if (kind == VariantKind::AfterUseOf) {
        interpreter.use_gpu(first);
    }
    std::vector<LibraryUse> libraries = run(interpreter, consumer.id);
    if (disagree(libraries, consumer.libraries, host)) {
        consumer.variants.push_back({kind, first, std::move(libraries)});
    }
}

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

FrameworkRuns run_frameworks(Collector& collector, const Python& python) {
    Installations installations;
    for (const auto& profile : framework_profiles()) {
        if (auto installation = find_with_adapter(collector, python, profile.id)) {
            installations.push_back(std::move(installation));
        }
    }
    const auto start = [&] { return SimulatedInterpreter(collector, python, installations); };
    FrameworkRuns runs;
    std::vector<Consumer>& consumers = runs.consumers;
    for (const auto& installation : installations) {
        Consumer& consumer = consumers.emplace_back(installation->consumer());
        SimulatedInterpreter interpreter = start();
        consumer.libraries = run(interpreter, consumer.id);
        runs.processes[consumer.id] = interpreter.take_process();
    }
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
                try_variant(start(), VariantKind::AfterImportOf, other.id, consumer);
                try_variant(start(), VariantKind::AfterUseOf, other.id, consumer);
            }
        }
        if (std::ranges::any_of(consumer.libraries, &LibraryUse::is_gap)) {
            try_variant(start(), VariantKind::Preloaded, consumer.id, consumer);
        }
    }
    return runs;
}

} // namespace cudoctor
