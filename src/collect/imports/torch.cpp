// Simulates PyTorch's loads, following torch/__init__.py. The preloading changes with nearly every
// release, so the lists of libraries are read from the installed copy of that file.
#include <algorithm>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"

namespace cudoctor {
namespace {

class Torch final : public Installation {
public:
    Torch(Collector& collector, const Python& python, Consumer found);
    void simulate_import(SimulatedInterpreter& interpreter) const override;
    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override;

private:
    Strings dll_folders(const Host& host, const Python& python) const;
    void preload_on_windows(SimulatedInterpreter& interpreter) const;
    void preload_on_linux(SimulatedInterpreter& interpreter) const;

    std::string lib_;
    std::string extension_;   ///< This is the file of torch._C.
    std::string global_deps_; ///< This is set only on Linux.
    std::string start_up_;    ///< This is the text of __init__.py.
};

/// Returns the path of a Python file of the framework. An editable install may keep it elsewhere.
std::string find_source_file(const Host& host, const Consumer& consumer, const std::string& name) {
    const std::string built = host.paths().join(consumer.folder, name);
    return consumer.source_folder.empty() || host.is_file(built)
               ? built
               : host.paths().join(consumer.source_folder, name);
}

void read_build(Collector& collector, Consumer& consumer) {
    const Paths paths = collector.paths();
    consumer.build_source = find_source_file(collector.host(), consumer, "version.py");
    auto fields = read_version_file(collector, consumer, "cuda");
    if (!fields.contains("cuda")) {
        return;
    }
    if (!fields["__version__"].empty()) {
        consumer.version = fields["__version__"];
    }
    consumer.cuda = Version::parse(fields["cuda"]).first(2);
    if (!consumer.cuda.known()) {
        consumer.device =
            fields["hip"].empty() && fields["xpu"].empty() ? Device::Cpu : Device::Other;
        return;
    }
    consumer.device = Device::Cuda;
    // The wheel that PyTorch pins may be newer than the cuDNN that it was compiled with.
    const std::string settings =
        collector.text(paths.join(consumer.folder, "include/caffe2/core/macros.h"));
    consumer.cudnn = Version::parse(after(settings, R"({"CUDNN_VERSION", ")"));
    const Dependency* const pin = consumer.dependency_for(*find_component("cudnn"));
    if (!consumer.cudnn.known() && pin != nullptr) {
        consumer.cudnn = Version::parse(pin->pin()).first(3);
    }
}

/// Returns the folders that `import torch` registers, in its order.
Strings Torch::dll_folders(const Host& host, const Python& python) const {
    const Paths paths = host.paths();
    Strings folders{lib_, paths.join(python.prefix, "Library/bin"),
                    paths.join(python.base_prefix, "Library/bin"),
                    paths.join(host.variable_text("APPDATA"), "Python/Library/bin"),
                    paths.join(python.prefix, "bin")};
    const bool has_runtime = std::ranges::any_of(folders, [&](const std::string& folder) {
        return !host.entries(folder, "cudart64").empty();
    });
    const std::string programs = host.variable_text("ProgramFiles");
    folders.push_back(
        paths.join(host.variable("NVTOOLSEXT_PATH")
                       .value_or(paths.join(programs, "NVIDIA Corporation/NvToolsExt")),
                   "bin/x64"));
    if (const Version& cuda = consumer().cuda; cuda.known() && !has_runtime) {
        const std::string toolkit =
            host.variable("CUDA_PATH_V" + replace_all(cuda.text(), ".", "_"))
                .value_or(
                    paths.join(programs, "NVIDIA GPU Computing Toolkit/CUDA/v" + cuda.text()));
        folders.push_back(paths.join(toolkit, "bin"));
    }
    std::erase_if(folders, [&](const std::string& folder) { return !host.is_folder(folder); });
    return folders;
}

/// From PyTorch 2.16 on, cuda-pathfinder loads NVIDIA's DLLs from their wheels, or else from PATH
/// or CUDA_PATH. The simulation approximates this by registering those folders.
void follow_pathfinder(SimulatedInterpreter& interpreter, Strings& dlls) {
    const Host& host = interpreter.host();
    const Strings wheels = interpreter.wheel_folders();
    for (const auto& folder : wheels) {
        append(dlls, host.entries(folder, "cudnn", ".dll"));
    }
    Strings folders = host.search_path();
    std::ranges::reverse(folders); // The folder registered last is searched first.
    folders.insert(folders.begin(), host.paths().join(host.variable_text("CUDA_PATH"), "bin/x64"));
    append(folders, wheels);
    for (const auto& folder : folders) {
        interpreter.windows().add_dll_folder(folder);
    }
}

void Torch::preload_on_windows(SimulatedInterpreter& interpreter) const {
    const Host& host = interpreter.host();
    Strings dlls;
    if (!has_text(start_up_, "load_nvidia_dynamic_lib")) {
        dlls = host.entries(lib_, "", ".dll");
    } else if (consumer().device == Device::Cuda) {
        follow_pathfinder(interpreter, dlls);
        if (dlls.empty()) {
            dlls = host.entries(lib_, "cudnn", ".dll");
        }
    }
    interpreter.preload_dlls(dll_folders(host, interpreter.python()), dlls);
}

/// Returns the prefix, such as "libcublas.so.", of each library pattern in Python source.
Strings quoted_libraries(std::string_view source) {
    Strings names;
    for (const auto& pattern : quoted_words(source, ".so.")) {
        add_once(names, std::string(before(pattern, ".so.")) + ".so.");
    }
    return names;
}

void Torch::preload_on_linux(SimulatedInterpreter& interpreter) const {
    const LoadRequest global{.name = global_deps_};
    const Strings all =
        quoted_libraries(before(after(start_up_, "def _preload_cuda"), "if (USE_RTLD_GLOBAL"));
    const bool loads = interpreter.process().try_load(global).succeeds();
    if (!loads) {
        interpreter.preload_from_wheels(all, Feature::Import, consumer().cuda);
    }
    interpreter.recorder().load(global, Feature::Import);
    // After a successful load, PyTorch 2.6 preloads two named libraries, and later releases all.
    const std::string_view after_success = before(after(start_up_, "/proc/self/maps"), "except ");
    if (loads && consumer().device == Device::Cuda && has_text(after_success, "_preload_cuda")) {
        const Strings named = quoted_libraries(after_success);
        interpreter.preload_from_wheels(named.empty() ? all : named, Feature::Import,
                                        consumer().cuda);
    }
}

Torch::Torch(Collector& collector, const Python& python, Consumer found)
    : Installation(std::move(found)), lib_(collector.paths().join(consumer().folder, "lib")),
      extension_(find_own_file(collector, python, consumer(),
                               {"_C.*" + extension_ending(collector.host())})),
      start_up_(collector.text(find_source_file(collector.host(), consumer(), "__init__.py"))) {
    const bool windows = collector.host().is_windows();
    if (!windows) {
        global_deps_ =
            find_own_file(collector, python, consumer(), {"lib/libtorch_global_deps.so"});
    }
    read_build(collector, description());
    // If the compiled module is missing, the version file does not describe an existing build.
    if (extension_.empty() && has_text(start_up_, "torch._C")) {
        description().device = Device::Unknown;
    }
    if (consumer().device != Device::Cuda) {
        return;
    }
    Strings files;
    for (const std::string stem : {"torch_cuda", "torch_cuda_cu", "torch_cuda_cpp", "torch"}) {
        files.push_back(
            collector.paths().join(lib_, windows ? stem + ".dll" : "lib" + stem + ".so"));
    }
    read_gpu_targets(collector, files, description());
    if (!consumer().cudnn.known()) {
        description().cudnn = imported_cudnn(collector, files);
    }
}

void Torch::simulate_import(SimulatedInterpreter& interpreter) const {
    if (interpreter.host().is_windows()) {
        preload_on_windows(interpreter);
    } else if (!global_deps_.empty()) {
        preload_on_linux(interpreter);
    }
    interpreter.load_extension(extension_);
}

void Torch::simulate_gpu_use(SimulatedInterpreter& interpreter) const {
    if (const std::string linalg = interpreter.host().paths().join(lib_, "libtorch_cuda_linalg.so");
        interpreter.host().is_file(linalg)) {
        interpreter.recorder().load({.name = linalg}, Feature::Linalg);
    }
    interpreter.recorder().load_on_demand(consumer().cudnn);
}

} // namespace

InstallationPointer find_torch(Collector& collector, const Python& python) {
    return find_installation<Torch>(collector, python, "torch");
}

} // namespace cudoctor
