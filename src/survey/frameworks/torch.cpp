// What PyTorch loads, and how: torch/__init__.py. Its preloading changes with nearly every
// release, so the lists are read from the installed copy of that file.
#include <algorithm>

#include "base/lists.hpp"
#include "survey/frameworks/rehearsal.hpp"
#include "survey/gpu_code.hpp"
#include "survey/inventory.hpp"

namespace cudoctor {
namespace {

class Torch final : public Installation {
public:
    Torch(Surveyor& surveyor, const Python& python, Framework found);
    void play_import(Rehearsal& rehearsal) const override;
    void play_gpu_use(Rehearsal& rehearsal) const override;

private:
    Strings dll_folders(const Host& host, const Python& python) const;
    void preload_on_windows(Rehearsal& rehearsal) const;
    void preload_on_linux(Rehearsal& rehearsal) const;

    std::string lib_;
    std::string extension_;   ///< torch._C
    std::string global_deps_; ///< Linux.
    std::string start_up_;    ///< The text of __init__.py.
};

void read_build(Surveyor& surveyor, Framework& framework) {
    const Paths paths = surveyor.paths();
    framework.build_source = find_source_file(surveyor.host(), framework, "version.py");
    auto fields = read_version_file(surveyor, framework, "cuda");
    if (!fields.contains("cuda")) {
        return;
    }
    if (!fields["__version__"].empty()) {
        framework.version = fields["__version__"];
    }
    framework.cuda = Version::parse(fields["cuda"]).first(2);
    if (!framework.cuda.known()) {
        framework.device =
            fields["hip"].empty() && fields["xpu"].empty() ? Device::Cpu : Device::Other;
        return;
    }
    framework.device = Device::Cuda;
    // The wheel that it pins may be newer than the cuDNN that it was compiled with.
    const std::string settings =
        surveyor.text(paths.join(framework.folder, "include/caffe2/core/macros.h"));
    framework.cudnn = Version::parse(after(settings, R"({"CUDNN_VERSION", ")"));
    const Requirement* const pin = framework.requirement_for(*find_component("cudnn"));
    if (!framework.cudnn.known() && pin != nullptr) {
        framework.cudnn = Version::parse(pin->pin()).first(3);
    }
}

/// The folders that `import torch` registers, in its order.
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
    if (const Version& cuda = framework().cuda; cuda.known() && !has_runtime) {
        const std::string toolkit =
            host.variable("CUDA_PATH_V" + replace_all(cuda.text(), ".", "_"))
                .value_or(
                    paths.join(programs, "NVIDIA GPU Computing Toolkit/CUDA/v" + cuda.text()));
        folders.push_back(paths.join(toolkit, "bin"));
    }
    std::erase_if(folders, [&](const std::string& folder) { return !host.is_folder(folder); });
    return folders;
}

/// From 2.16 on, cuda-pathfinder loads NVIDIA's DLLs from their wheels first, or else from PATH
/// or CUDA_PATH. Registering those folders stands in for that.
void follow_pathfinder(const Host& host, const Python& python, WindowsProcess& process,
                       Strings& dlls) {
    const Paths paths = host.paths();
    Strings wheels;
    for (const auto& site : python.import_path) {
        append(wheels, nvidia_wheel_folders(host, site));
    }
    for (const auto& folder : wheels) {
        append(dlls, host.entries(folder, "cudnn", ".dll"));
    }
    Strings folders = host.search_path();
    std::ranges::reverse(folders); // The last one registered is searched first.
    folders.insert(folders.begin(), paths.join(host.variable_text("CUDA_PATH"), "bin/x64"));
    append(folders, wheels);
    for (const auto& folder : folders) {
        process.add_dll_folder(folder);
    }
}

void Torch::preload_on_windows(Rehearsal& rehearsal) const {
    const Host& host = rehearsal.host();
    Strings dlls;
    if (!has_text(start_up_, "load_nvidia_dynamic_lib")) {
        dlls = host.entries(lib_, "", ".dll");
    } else if (framework().device == Device::Cuda) {
        follow_pathfinder(host, rehearsal.python(), rehearsal.windows(), dlls);
        if (dlls.empty()) {
            dlls = host.entries(lib_, "cudnn", ".dll");
        }
    }
    rehearsal.preload_dlls(dll_folders(host, rehearsal.python()), dlls);
}

/// The "libcublas.so." of each library pattern in Python source.
Strings quoted_libraries(std::string_view source) {
    Strings names;
    for (const auto& pattern : quoted_words(source, ".so.")) {
        add_once(names, std::string(before(pattern, ".so.")) + ".so.");
    }
    return names;
}

void Torch::preload_on_linux(Rehearsal& rehearsal) const {
    const LoadRequest global{.name = global_deps_};
    const Strings all =
        quoted_libraries(before(after(start_up_, "def _preload_cuda"), "if (USE_RTLD_GLOBAL"));
    const bool loads = rehearsal.process().try_load(global).succeeds();
    if (!loads) {
        rehearsal.preload_from_wheels(all, Feature::Import);
    }
    rehearsal.recorder().load(global, Feature::Import);
    // After a success, 2.6 preloads two libraries that it names there; later releases, all.
    const std::string_view after_success = before(after(start_up_, "/proc/self/maps"), "except ");
    if (loads && framework().device == Device::Cuda && has_text(after_success, "_preload_cuda")) {
        const Strings named = quoted_libraries(after_success);
        rehearsal.preload_from_wheels(named.empty() ? all : named, Feature::Import);
    }
}

Torch::Torch(Surveyor& surveyor, const Python& python, Framework found)
    : Installation(std::move(found)), lib_(surveyor.paths().join(framework().folder, "lib")),
      extension_(find_own_file(surveyor, python, framework(),
                               {"_C.*" + extension_ending(surveyor.host())})),
      start_up_(surveyor.text(find_source_file(surveyor.host(), framework(), "__init__.py"))) {
    const bool windows = surveyor.host().is_windows();
    if (!windows) {
        global_deps_ =
            find_own_file(surveyor, python, framework(), {"lib/libtorch_global_deps.so"});
    }
    read_build(surveyor, description());
    // Without the compiled module that it imports, the version file describes nothing that exists.
    if (extension_.empty() && has_text(start_up_, "torch._C")) {
        description().device = Device::Unknown;
    }
    if (framework().device != Device::Cuda) {
        return;
    }
    Strings files;
    for (const std::string stem : {"torch_cuda", "torch_cuda_cu", "torch_cuda_cpp", "torch"}) {
        files.push_back(
            surveyor.paths().join(lib_, windows ? stem + ".dll" : "lib" + stem + ".so"));
    }
    read_gpu_targets(surveyor, files, description());
    if (!framework().cudnn.known()) {
        description().cudnn = imported_cudnn(surveyor, files);
    }
}

void Torch::play_import(Rehearsal& rehearsal) const {
    if (rehearsal.host().is_windows()) {
        preload_on_windows(rehearsal);
    } else if (!global_deps_.empty()) {
        preload_on_linux(rehearsal);
    }
    rehearsal.load_extension(extension_);
}

void Torch::play_gpu_use(Rehearsal& rehearsal) const {
    if (const std::string linalg = rehearsal.host().paths().join(lib_, "libtorch_cuda_linalg.so");
        rehearsal.host().is_file(linalg)) {
        rehearsal.recorder().load({.name = linalg}, Feature::Linalg);
    }
    rehearsal.recorder().load_on_demand(framework().cudnn);
}

} // namespace

InstallationPointer find_torch(Surveyor& surveyor, const Python& python) {
    return find_installation<Torch>(surveyor, python, FrameworkId::Torch);
}

} // namespace cudoctor
