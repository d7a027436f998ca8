#include "collect/deep/deep.hpp"

#include <algorithm>
#include <array>

#include "base/data.hpp"
#include "base/lists.hpp"
#include "collect/deep/child_report.hpp"
#include "collect/deep/probes.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/load_order.hpp"
#include "model/applications.hpp"

namespace cudoctor {
namespace {

DeepStep skipped(DeepStep step, SkipReason reason) {
    step.outcome = DeepOutcome::Skipped;
    step.skipped_for = reason;
    return step;
}

/// True for the one library of each product that can be asked for the product's version.
bool is_main_library(const LibraryUse& use) {
    const Component* const component = component_of(use.name);
    const std::string stem = LibraryName::parse(use.name).stem;
    return use.chosen() != nullptr && use.feature != Feature::Unused && component != nullptr &&
           !component->version_function.empty() &&
           (equal_ignoring_case(stem, component->stems.front()) || stem == "nvinfer_lean");
}

class DeepRun {
public:
    DeepRun(const Host& host, const Snapshot& snapshot, const DeepOptions& options)
        : host_(&host), snapshot_(&snapshot), options_(&options), images_(host) {
        for (const auto& gpu : snapshot.gpus) {
            if (gpu.visible && gpu.source == GpuSource::Cuda) {
                gpus_.push_back(gpu.name);
            }
        }
    }

    void launch_kernels() {
        if (gpus_.empty()) {
            steps_.push_back(skipped({.subject = "GPU"}, SkipReason::NoGpu));
        }
        for (std::size_t number = 0; number < gpus_.size(); ++number) {
            DeepStep step{.subject = gpus_[number]};
            run_self({std::string(kernel_probe_flag), snapshot_->driver.cuda.path,
                      std::to_string(number)},
                     step);
            // CUDA answers so for a GPU that is full, or that one program has to itself.
            constexpr std::array<std::int64_t, 2> busy{2, 46};
            if (step.outcome == DeepOutcome::Failed && contains(busy, step.code)) {
                step = skipped({.subject = step.subject, .code = step.code}, SkipReason::GpuBusy);
            } else if (!free_gpu_) {
                free_gpu_ = number;
            }
            steps_.push_back(std::move(step));
        }
    }

    void load_libraries(const Consumer& consumer) {
        for (const auto& use : consumer.libraries) {
            if (is_main_library(use) &&
                std::ranges::count(steps_, use.chosen()->file.path, &DeepStep::subject) == 0) {
                steps_.push_back(load_library(consumer, use));
            }
        }
    }

    DeepStep import_framework(const Consumer& consumer) const {
        DeepStep step{
            .kind = DeepStepKind::Import, .subject = consumer.title, .consumer = consumer.id};
        run_python(consumer, "import", step);
        return step;
    }

    DeepStep import_package(const Package& package) const {
        DeepStep step{
            .kind = DeepStepKind::Import, .subject = package.name, .consumer = package.name};
        run_script({"package", package.name, join(package.modules, ",")}, step);
        const bool asks_for_driver = has_text(step.detail, "libcuda.so") ||
                                     has_text(step.detail, "nvcuda.dll") ||
                                     has_text(step.detail, "no NVIDIA driver");
        if (step.outcome == DeepOutcome::Failed && gpus_.empty() && asks_for_driver) {
            return skipped({.kind = step.kind, .subject = step.subject, .consumer = step.consumer},
                           SkipReason::NoGpu);
        }
        return step;
    }

    void run_framework(const Consumer& consumer) {
        DeepStep import = import_framework(consumer);
        DeepStep convolution{
            .kind = DeepStepKind::Convolution, .subject = consumer.title, .consumer = consumer.id};
        const bool on_gpu = consumer.device == Device::Cuda && free_gpu_;
        if (import.outcome == DeepOutcome::Passed) {
            run_python(consumer, on_gpu ? "gpu" : "cpu", convolution);
        } else {
            convolution = skipped(convolution, SkipReason::NoImport);
        }
        if (convolution.outcome == DeepOutcome::Passed && !convolution.gpu_error) {
            const SkipReason unusable = gpus_.empty() ? SkipReason::NoGpu : SkipReason::GpuBusy;
            convolution = skipped(convolution, free_gpu_ ? SkipReason::CpuBuild : unusable);
        }
        append(steps_, {std::move(import), std::move(convolution)});
    }

    std::vector<DeepStep> take() { return std::move(steps_); }

private:
    Strings run(const Strings& arguments, const NamedValues& environment, DeepStep& step) const {
        if (options_->announce) {
            options_->announce(step);
        }
        return read_child_report(host_->run({arguments, options_->time_limit, environment}), step);
    }

    void run_self(Strings arguments, DeepStep& step) const {
        arguments.insert(arguments.begin(), host_->facts().own_program);
        run(arguments, host_->facts().environment, step);
    }

    DeepStep load_library(const Consumer& consumer, const LibraryUse& use) {
        const LibraryFile& file = use.chosen()->file;
        DeepStep step{.kind = DeepStepKind::Library, .subject = file.path, .consumer = consumer.id};
        std::vector<const LibraryUse*> wanted;
        const LibraryUse* first_part = nullptr;
        for (const auto& part : consumer.libraries) { // cuDNN opens its parts by name.
            const std::string stem = LibraryName::parse(part.name).stem;
            if (&use == consumer.main_cudnn() && stem.starts_with("cudnn_")) {
                first_part =
                    stem == "cudnn_graph" || stem == "cudnn_ops_infer" ? &part : first_part;
                wanted.push_back(&part);
            }
        }
        wanted.push_back(&use);
        Strings arguments{std::string(library_probe_flag)};
        for (const LibraryUse* library : in_load_order(images_, consumer, wanted)) {
            arguments.push_back(library->chosen()->file.path);
        }
        run_self(arguments, step);
        // Some libraries import the driver, and the CUDA runtime needs it to answer any call.
        const bool asked_for_driver = step.code != 0 || has_text(step.detail, "libcuda.so");
        if (step.outcome == DeepOutcome::Failed && gpus_.empty() && asked_for_driver) {
            return skipped({.kind = step.kind, .subject = step.subject, .consumer = step.consumer},
                           SkipReason::NoGpu);
        }
        const Version stated = Version::parse(step.version);
        // cuDNN's main library reports the version of its parts. Only cuDNN and TensorRT are
        // compared, since the other products number their files differently from their releases.
        const LibraryUse* const core = &use == consumer.main_cudnn() ? first_part : &use;
        const Version read = core != nullptr && core->chosen() != nullptr
                                 ? core->chosen()->file.version
                                 : file.version;
        if (stated.known() && read.known() && stated != read.first(3) &&
            contains(Strings{"cudnn", "tensorrt"}, component_of(use.name)->id)) {
            step.mismatches.push_back({use.name, read.text(), step.version});
        }
        return step;
    }

    Strings run_script(const Strings& arguments, DeepStep& step) const {
        const Python& python = snapshot_->python.value();
        NamedValues environment = host_->facts().environment;
        if (Strings path = folders_to_activate(*host_, python); !path.empty()) {
            path.push_back(host_->variable_text("PATH"));
            environment = host_->environment_with("PATH", join(path, ";"));
        }
        if (free_gpu_.value_or(0) > 0) { // The frameworks take the first GPU.
            std::erase_if(environment,
                          [](const auto& pair) { return pair.first == visible_devices; });
            environment.emplace_back(visible_devices,
                                     snapshot_->system.name_of_visible_gpu(free_gpu_.value_or(0)));
        }
        Strings command{python.executable, "-B", "-c",
                        std::string(embedded_file("scripts/deep/run_framework.py"))};
        append(command, arguments);
        return run(command, environment, step);
    }

    void run_python(const Consumer& consumer, const std::string& action, DeepStep& step) const {
        const Strings loaded = run_script({action, consumer.id, consumer.module}, step);
        step.mismatches = find_mismatches(consumer, loaded, step.outcome == DeepOutcome::Passed);
    }

    std::string identity(const std::string& path) const {
        return host_->paths().key(host_->real_path(path));
    }

    /// Finds NVIDIA libraries that loaded from another path than predicted, or that did not load
    /// although the import needs them.
    std::vector<PredictionMismatch> find_mismatches(const Consumer& consumer, const Strings& loaded,
                                                    bool succeeded) const {
        std::vector<PredictionMismatch> mismatches;
        for (const auto& use : consumer.libraries) {
            const LibraryName wanted = LibraryName::parse(use.name);
            Strings namesakes = loaded;
            std::erase_if(namesakes, [&](const std::string& path) {
                const LibraryName name = LibraryName::parse(host_->paths().name(path));
                return name.stem != wanted.stem ||
                       (wanted.number.known() && name.number.major() != wanted.number.major());
            });
            const std::string predicted = use.chosen() != nullptr ? use.chosen()->file.path : "";
            const bool as_predicted = std::ranges::any_of(namesakes, [&](const std::string& path) {
                return identity(path) == identity(predicted);
            });
            const bool expected = succeeded && use.feature == Feature::Import && !predicted.empty();
            if (component_of(use.name) != nullptr && !as_predicted &&
                (expected || !namesakes.empty())) {
                mismatches.push_back(
                    {use.name, predicted, namesakes.empty() ? "" : namesakes.front()});
            }
        }
        return mismatches;
    }

    const Host* host_;
    const Snapshot* snapshot_;
    const DeepOptions* options_;
    ImageStore images_;
    Strings gpus_; ///< These are the GPUs that CUDA can use, in CUDA's order.
    std::optional<std::size_t> free_gpu_; ///< This is the first of them that is not busy.
    std::vector<DeepStep> steps_;
};

/// Starting a packed program's interpreter would start the user's application.
bool can_import(const Snapshot& snapshot) {
    return snapshot.python && snapshot.python->kind != PythonKind::Frozen;
}

} // namespace

std::vector<DeepStep> run_deep_steps(const Host& host, const Snapshot& snapshot,
                                     const DeepOptions& options) {
    DeepRun run(host, snapshot, options);
    run.launch_kernels();
    for (const auto& consumer : snapshot.consumers) {
        run.load_libraries(consumer);
        if (!consumer.module.empty() && can_import(snapshot)) {
            run.run_framework(consumer);
        }
    }
    std::vector<DeepStep> steps = run.take();
    for (const Package* package : applications_of(snapshot)) {
        steps.push_back(run.import_package(*package));
    }
    return steps;
}

std::vector<DeepStep> run_imports(const Host& host, const Snapshot& snapshot, const Strings& names,
                                  const DeepOptions& options) {
    const DeepRun run(host, snapshot, options);
    std::vector<DeepStep> steps;
    for (const auto& name : can_import(snapshot) ? names : Strings()) {
        const Consumer* const framework = find_first(
            snapshot.consumers, [&](const Consumer& consumer) { return consumer.id == name; });
        const Package* const package = snapshot.python.value().package(name);
        if (framework != nullptr && !framework->module.empty()) {
            steps.push_back(run.import_framework(*framework));
            steps.back().mismatches.clear(); // Here only the import itself is on trial.
        } else if (package != nullptr && !package->modules.empty()) {
            steps.push_back(run.import_package(*package));
        }
    }
    return steps;
}

} // namespace cudoctor
