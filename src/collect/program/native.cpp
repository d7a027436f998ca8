#include "collect/program/native.hpp"

#include <algorithm>

#include "collect/imports/frameworks.hpp"
#include "collect/imports/paddle_inference.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/program/named_loads.hpp"
#include "loader/glibc_process.hpp"

namespace cudoctor {
namespace {

bool shows_cuda(const LibraryUse& use) {
    return is_nvidias(use.name) || is_driver_library(use.name);
}

Consumer describe_program(const Paths& paths, const std::string& path, Architecture architecture) {
    return {.id = native_id,
            .title = paths.name(path),
            .architecture = architecture,
            .folder = paths.parent(path),
            .device = Device::Other};
}

/// nvcc links the runtime statically, so often only a program's own GPU code reveals its CUDA.
void read_own_toolkit(Collector& collector, const std::string& path, Consumer& native) {
    const auto image = collector.images().open(path);
    if (image && !native.cuda.known()) {
        native.cuda = (*image)->gpu_toolkit().value_or({});
    }
}

void simulate(Collector& collector, Process& process, const CollectOptions& options,
              Consumer& native) {
    const std::string& library = options.library;
    LoadRecorder recorder(collector, process, native.libraries);
    recorder.record_start_up();
    for (const auto& name : options.run_time.libraries) {
        recorder.load({.name = name}, Feature::Gpu);
    }
    simulate_paddle_inference(collector, recorder, options.run_time, native);
    infer_build(native);
    if (options.run_time.by_names_in_files) {
        load_what_files_name(collector, recorder, native);
    }
    if (std::ranges::any_of(native.libraries, shows_cuda)) {
        native.device = Device::Cuda;
    }
    recorder.load_on_demand(native.cudnn);
    if (!library.empty() && native.library(library, collector.paths()) == nullptr) {
        recorder.load({.name = library}, Feature::Import);
    }
}

} // namespace

Result<Consumer> collect_native(Collector& collector, const std::string& path,
                                const CollectOptions& options) {
    const Host& host = collector.host();
    const auto& header = collector.images().header(path);
    if (!header) {
        return Message("target.not-a-program")
            .with("path", path)
            .with("reason", Message::of("file-error", header.error()));
    }
    const bool runs_on_wow64 = host.is_windows() && header->architecture == Architecture::X86;
    if (header->architecture != host.facts().architecture && !runs_on_wow64) {
        return Message("target.foreign")
            .with("path", path)
            .with("architecture", Message::of("architecture", header->architecture));
    }
    Consumer native = describe_program(host.paths(), path, header->architecture);
    if (host.is_windows()) {
        WindowsProcess process(collector.images(), path, host.search_path(), false,
                               options.first_folders);
        simulate(collector, process, options, native);
    } else {
        GlibcProcess process(collector.images(), path, options.first_folders);
        simulate(collector, process, options, native);
    }
    if (options.library.empty() && !(options.spares_gpu_code && native.cuda.known())) {
        Strings files = paddle_libraries_of(native);
        files.push_back(path);
        read_gpu_targets(collector, files, native);
        read_own_toolkit(collector, native.targets.empty() ? path : native.targets_source, native);
        read_library_code(collector, native);
    }
    if (!native.targets.empty()) {
        native.device = Device::Cuda;
    }
    return native;
}

Consumer collect_ctypes_load(Collector& collector, const Python& python,
                             const std::string& library) {
    Consumer ctypes = describe_program(collector.paths(), python.program, python.architecture);
    ctypes.title = "ctypes";
    ctypes.is_store_app = python.is_store_app;
    const Installations none;
    SimulatedInterpreter interpreter(collector, python, none);
    interpreter.recorder().load(interpreter.ctypes_request(library), Feature::Import);
    ctypes.libraries = interpreter.libraries_of(native_id);
    return ctypes;
}

} // namespace cudoctor
