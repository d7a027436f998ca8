#include "survey/native.hpp"

#include <algorithm>

#include "loader/glibc_process.hpp"
#include "survey/frameworks.hpp"
#include "survey/frameworks/paddle_inference.hpp"
#include "survey/frameworks/rehearsal.hpp"
#include "survey/gpu_code.hpp"
#include "survey/named_loads.hpp"

namespace cudoctor {
namespace {

bool shows_cuda(const LibraryUse& use) {
    return is_nvidias(use.name) || is_driver_library(use.name);
}

Framework describe_program(const Paths& paths, const std::string& path, Architecture architecture) {
    return {.id = FrameworkId::Native,
            .title = paths.name(path),
            .architecture = architecture,
            .folder = paths.parent(path),
            .device = Device::Other};
}

/// nvcc links the runtime in, so that often only a program's own GPU code tells its CUDA.
void read_own_toolkit(Surveyor& surveyor, const std::string& path, Framework& native) {
    const auto image = surveyor.images().open(path);
    if (image && !native.cuda.known()) {
        native.cuda = (*image)->gpu_toolkit().value_or({});
    }
}

void play(Surveyor& surveyor, Process& process, const SurveyOptions& options, Framework& native) {
    const std::string& library = options.library;
    LoadRecorder recorder(surveyor, process, native.libraries);
    recorder.record_start_up();
    for (const auto& name : options.run_time.libraries) {
        recorder.load({.name = name}, Feature::Gpu);
    }
    play_paddle_inference(surveyor, recorder, options.run_time, native);
    infer_build(native);
    if (options.run_time.by_names_in_files) {
        load_what_files_name(surveyor, recorder, native);
    }
    if (std::ranges::any_of(native.libraries, shows_cuda)) {
        native.device = Device::Cuda;
    }
    recorder.load_on_demand(native.cudnn);
    if (!library.empty() && native.library(library, surveyor.paths()) == nullptr) {
        recorder.load({.name = library}, Feature::Import);
    }
}

} // namespace

Result<Framework, Message> survey_native(Surveyor& surveyor, const std::string& path,
                                         const SurveyOptions& options) {
    const Host& host = surveyor.host();
    const auto& header = surveyor.images().header(path);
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
    Framework native = describe_program(host.paths(), path, header->architecture);
    if (host.is_windows()) {
        WindowsProcess process(surveyor.images(), path, host.search_path(), false,
                               options.first_folders);
        play(surveyor, process, options, native);
    } else {
        GlibcProcess process(surveyor.images(), path, options.first_folders);
        play(surveyor, process, options, native);
    }
    if (options.library.empty() && !(options.spares_gpu_code && native.cuda.known())) {
        Strings files = paddle_libraries_of(native);
        files.push_back(path);
        read_gpu_targets(surveyor, files, native);
        read_own_toolkit(surveyor, native.targets.empty() ? path : native.targets_source, native);
        read_library_code(surveyor, native);
    }
    if (!native.targets.empty()) {
        native.device = Device::Cuda;
    }
    return native;
}

Framework survey_ctypes_load(Surveyor& surveyor, const Python& python, const std::string& library) {
    Framework ctypes = describe_program(surveyor.paths(), python.program, python.architecture);
    ctypes.title = "ctypes";
    ctypes.packaged = python.packaged;
    const Installations none;
    Rehearsal rehearsal(surveyor, python, none);
    rehearsal.recorder().load(rehearsal.ctypes_request(library), Feature::Import);
    ctypes.libraries = rehearsal.libraries_of(FrameworkId::Native);
    return ctypes;
}

} // namespace cudoctor
