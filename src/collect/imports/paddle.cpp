// Simulates Paddle's loads, following python/paddle/{fluid,base}/core.py, python/paddle/__init__.py
// and paddle/phi/backends/dynload/dynamic_loader.cc.
#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/machine/inventory.hpp"
#include "collect/program/gpu_code.hpp"

namespace cudoctor {
namespace {

class Paddle final : public Installation {
public:
    Paddle(Collector& collector, const Python& python, Consumer found);
    void simulate_import(SimulatedInterpreter& interpreter) const override;
    void simulate_gpu_use(SimulatedInterpreter& interpreter) const override;

private:
    void read_build(Collector& collector, const Python& python);
    void preload_wheels(SimulatedInterpreter& interpreter) const;
    void load_on_windows(SimulatedInterpreter& interpreter) const;
    void load_on_linux(SimulatedInterpreter& interpreter) const;

    std::string extension_; ///< This is libpaddle.pyd or its equivalent.
    std::string libs_;
    bool uses_wheels_ = false; ///< Paddle 3 takes NVIDIA's libraries from site-packages.
};

void Paddle::read_build(Collector& collector, const Python& python) {
    Consumer& consumer = description();
    consumer.build_source =
        find_own_file(collector, python, consumer, {"version/__init__.py", "version.py"});
    auto fields = read_version_file(collector, consumer, "full_version");
    const std::string& stated = fields["full_version"];
    // Another package may have overwritten the files. If not, the metadata's version is fuller.
    if (!stated.empty() && Version::parse(stated) != Version::parse(consumer.version)) {
        consumer.version = stated;
    }
    if (fields.contains("cuda_version")) {
        consumer.cuda = Version::parse(fields["cuda_version"]).first(2);
        consumer.cudnn = Version::parse(fields["cudnn_version"]);
        consumer.device = consumer.cuda.known() ? Device::Cuda : Device::Cpu;
    } else if (consumer.package == "paddlepaddle-gpu") {
        consumer.device = Device::Cuda;
        consumer.cuda = profile_of("paddle").cuda_of_version(consumer.version);
        consumer.build_source.clear();
        if (consumer.cuda.known()) {
            consumer.cudnn = {consumer.cuda.major() < 11 ? 7 : 8};
        }
    } else if (consumer.package == "paddlepaddle") {
        consumer.device = Device::Cpu;
    }
    const bool other_vendor = !fields["hip_version"].empty() || !fields["xpu_version"].empty() ||
                              !fields["xpu_xre_version"].empty() ||
                              (consumer.package.empty() && python.kind != PythonKind::Frozen);
    if (consumer.device == Device::Cpu && other_vendor) {
        consumer.device = Device::Other;
    }
    uses_wheels_ = consumer.device == Device::Cuda && fields["with_pip_cuda_libraries"] == "ON";
    for (const auto& architecture : split_words(fields["compiled_cuda_archs"], "[], ")) {
        consumer.targets.push_back(GpuTarget::parse(architecture, false));
        consumer.targets_source = consumer.build_source;
    }
}

/// Paddle tries a name in the folder set by a flag, then bare, then in a folder fixed at build
/// time. The tested wheels (2.5.2, 2.6.2) ignore those flags in the environment.
std::vector<LoadRequest> attempts(const Paths& paths, const Strings& names, const Strings& folders,
                                  const std::string& caller) {
    std::vector<LoadRequest> requests;
    for (const auto& name : names) {
        for (const auto& folder : folders) {
            requests.push_back({.name = paths.join(folder, name), .caller = caller});
        }
    }
    return requests;
}

/// Returns the folders of NVIDIA's wheels that Paddle's start-up names. Up to 3.3 that is only
/// nvidia\PRODUCT\bin, and CUDA 13's wheels share nvidia\cu13\bin\x86_64.
Strings named_wheel_folders(Collector& collector, const Consumer& paddle) {
    const Paths paths = collector.paths();
    const std::string site = paths.parent(paddle.folder);
    const std::string source = collector.text(paths.join(paddle.folder, "__init__.py"));
    const std::string_view listing = before(after(source, "site_cuda_base_path"), "LoadLibrary");
    Strings folders = nvidia_wheel_folders(collector.host(), site);
    std::erase_if(folders, [&](const std::string& folder) {
        const std::string product = paths.name(paths.parent(folder));
        if (paths.name(folder) != "bin") {
            return !has_text(listing, paths.name(folder));
        }
        return listing.empty() ? product == "cu13"
                               : !contains(quoted_words(listing, product), product);
    });
    return folders;
}

void Paddle::preload_wheels(SimulatedInterpreter& interpreter) const {
    const Host& host = interpreter.host();
    const Python& python = interpreter.python();
    const Paths paths = host.paths();
    Strings folders{libs_};
    append(folders, named_wheel_folders(interpreter.collector(), consumer()));
    Strings dlls;
    for (const auto& folder : folders) {
        for (auto& dll : host.entries(folder, "", ".dll")) {
            const Component* const component = component_of(paths.name(dll));
            const bool preloaded =
                folder == libs_ || (component != nullptr && component->id != "cupti");
            if (preloaded && !has_text(paths.name(dll), "32_")) {
                dlls.push_back(std::move(dll));
            }
        }
    }
    folders.push_back(paths.join(python.prefix, "Library/bin"));
    folders.push_back(paths.join(python.base_prefix, "Library/bin"));
    interpreter.preload_dlls(folders, dlls);
}

/// A build without wheels derives the names from its CUDA. For CUDA 12 it therefore never tries
/// the real cufft64_11.dll and cusolver64_11.dll (PaddlePaddle/Paddle#57347).
Strings guessed_names(const std::string& stem, const Version& cuda) {
    Strings names{library_file_name(stem, replace_all(cuda.text(), ".", ""), Os::Windows),
                  library_file_name(stem, cuda.first(1).text(), Os::Windows)};
    if (cuda.major() >= 11 && stem != "cublas") {
        names.push_back(library_file_name(stem, "10", Os::Windows));
    }
    return names;
}

void Paddle::load_on_windows(SimulatedInterpreter& interpreter) const {
    const Paths paths = interpreter.host().paths();
    const Consumer& consumer = this->consumer();
    LoadRecorder recorder = interpreter.recorder();
    const Version version = Version::parse(consumer.version);
    Strings folders{""};
    if (version.major() != 1) {
        folders.push_back(R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v)" +
                          consumer.cuda.text() + "\\bin");
    }
    for (const auto& [stem, feature] : consumer.profile().named_loads(version, Os::Windows)) {
        const std::string name = versioned_name(consumer, stem, Os::Windows);
        if (name.empty()) {
            continue;
        }
        const Strings names =
            stem == "cudnn" || uses_wheels_ ? Strings{name} : guessed_names(stem, consumer.cuda);
        recorder.load_first(attempts(paths, names, folders, extension_),
                            contains(names, name) ? name : names.at(1), feature);
    }
}

void Paddle::load_on_linux(SimulatedInterpreter& interpreter) const {
    const Paths paths = interpreter.host().paths();
    const Consumer& consumer = this->consumer();
    LoadRecorder recorder = interpreter.recorder();
    // dlopen uses the search path of the file that calls it.
    std::string caller = extension_;
    for (const std::string name : {"libphi.so", "libphi_core.so"}) {
        if (std::string path = interpreter.process().loaded_path(name); !path.empty()) {
            caller = std::move(path);
        }
    }
    for (const auto& [stem, feature] :
         consumer.profile().named_loads(Version::parse(consumer.version), Os::Linux)) {
        const std::string versioned = versioned_name(consumer, stem, Os::Linux);
        if (versioned.empty()) {
            continue;
        }
        // The "cudnnin" wheels of Paddle 2.5 and 2.6 bundle cuDNN.
        const bool bundled = interpreter.host().is_file(paths.join(libs_, versioned));
        const std::string name =
            uses_wheels_ || bundled ? versioned : library_file_name(stem, "", Os::Linux);
        Strings folders{""};
        if (uses_wheels_) {
            folders.insert(
                folders.begin(),
                paths.join(paths.parent(consumer.folder),
                           wheel_folder(*component_of(name), consumer.cuda.major(), Os::Linux)));
        }
        if (stem == "cudnn") {
            folders.emplace_back("/usr/local/cuda/lib64");
        }
        recorder.load_first(attempts(paths, {name}, folders, caller), name, feature);
    }
}

Paddle::Paddle(Collector& collector, const Python& python, Consumer found)
    : Installation(std::move(found)), libs_(collector.paths().join(consumer().folder, "libs")) {
    const Paths paths = collector.paths();
    const std::string ending = extension_ending(collector.host());
    const std::string without_avx = "fluid/core_noavx" + ending;
    Strings names{"base/libpaddle" + ending, "fluid/libpaddle" + ending, "fluid/core_avx" + ending};
    names.insert(collector.host().facts().lacks_avx ? names.begin() : names.end(), without_avx);
    extension_ = find_own_file(collector, python, consumer(), names);
    read_build(collector, python);
    // Paddle 2.4 uses one file name with and without AVX. From 2.5 on, every build needs AVX.
    description().needs_avx =
        has_text(extension_, "core_avx") || Version::parse(consumer().version) >= Version{2, 5};
    if (consumer().device == Device::Cuda) {
        read_gpu_targets(collector,
                         {paths.join(libs_, "libphi_gpu.so"), paths.join(libs_, "libphi.so"),
                          paths.join(libs_, "phi.dll"), extension_},
                         description());
    }
}

void Paddle::simulate_import(SimulatedInterpreter& interpreter) const {
    const bool windows = interpreter.host().is_windows();
    if (windows) {
        interpreter.windows().prepend_to_path({libs_});
        interpreter.windows().add_dll_folder(libs_);
        if (!extension_.empty()) {
            interpreter.windows().prepend_to_path({interpreter.host().paths().parent(extension_)});
        }
    }
    interpreter.load_extension(extension_);
    if (windows && uses_wheels_) {
        preload_wheels(interpreter);
    }
}

void Paddle::simulate_gpu_use(SimulatedInterpreter& interpreter) const {
    if (interpreter.host().is_windows()) {
        load_on_windows(interpreter);
    } else {
        load_on_linux(interpreter);
    }
    interpreter.recorder().load_on_demand(consumer().cudnn);
}

} // namespace

InstallationPointer find_paddle(Collector& collector, const Python& python) {
    return find_installation<Paddle>(collector, python, "paddle");
}

} // namespace cudoctor
