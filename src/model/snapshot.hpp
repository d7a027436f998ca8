#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/paths.hpp"
#include "formats/binary/fatbin.hpp"
#include "loader/trace.hpp"
#include "model/deep.hpp"
#include "model/imports.hpp"
#include "model/machine.hpp"
#include "tables/packages.hpp"

namespace cudoctor {

enum class PythonKind : std::uint8_t { System, Venv, Uv, Conda, Embedded, Store, Frozen };
constexpr auto names_of(PythonKind /*tag*/) {
    return enum_names("system", "venv", "uv", "conda", "embedded", "store", "pyinstaller");
}

struct Package {
    std::string name; ///< The name is normalised as pip does it.
    std::string version;
    std::string site;
    std::string metadata; ///< This is the path of the .dist-info or .egg-info.

    bool from_conda = false;
    std::vector<Dependency> dependencies;
    std::string variant;      ///< The package's files may name a variant, such as "cu124" or "cpu".
    Strings lost_files;       ///< The package installed these code files, but they are missing.
    std::string other_python; ///< This is set if the wheel's tag names another Python version.
    /// A program imports the package by these names. The list is empty if it was not judged.
    Strings modules;
    Strings extra_dependencies; ///< Only the package's extras ask for these packages.
    bool is_compiled = false;
    bool from_index = true; ///< False if it came from a folder, a file or an address.

    std::string title() const { return name + " " + version; }
};

/// `fix` installs this hook, which an environment runs at each start. See docs/reference/fix.md.
struct StartupHook {
    struct Setting {
        std::string name;
        std::string value;
    };
    Strings folders; ///< On Windows, these folders go first on PATH.
    std::vector<Setting> variables;
    std::vector<Setting> preloads; ///< Each entry names a module and a library to load before it.
};

/// An editable install serves this module through a finder, not through the import path.
struct EditableModule {
    std::string name;
    std::string folder;         ///< This source folder holds the module's __init__.py.
    std::string site;           ///< This folder holds the finder.
    bool precedes_path = false; ///< True if Python asks the finder before the import path.
};

/// A framework has left metadata or files here, but `import` does not find it as a package.
struct FrameworkRemains {
    std::string framework;
    std::string path;
};

struct Python {
    PythonKind kind = PythonKind::System;
    Version version;
    Architecture architecture = Architecture::Unknown;
    std::string executable;
    std::string program; ///< This is the real process: a Windows venv starts its base's python.exe.
    std::string prefix;
    std::string base_prefix;
    bool program_is_gone = false;
    bool home_is_wrong = false; ///< True if PYTHONHOME names a folder without the standard library.
    std::string fatal_path_file; ///< The encoding of this .pth file makes Python fail at start-up.
    bool conda_base = false;
    std::string ssl_folder; ///< Python's ssl module needs this folder, which is not on PATH.
    std::string
        conda_tool; ///< This program made the environment: conda, mamba, micromamba or pixi.
    bool is_store_app = false;       ///< True for a Microsoft Store Python, or a venv on one.
    bool externally_managed = false; ///< True if pip refuses to install into this Python.
    std::string site;                ///< pip installs into this folder.
    std::string user_site;
    Strings import_path; ///< This is sys.path without the standard library and the script's folder.
    std::vector<EditableModule> editables;
    std::vector<Package> packages;
    std::vector<FrameworkRemains> remains;
    std::string mkl_openmp; ///< A conda NumPy that uses MKL loads this OpenMP runtime.
    StartupHook hook;
    std::vector<ImportFault> import_faults;
    std::vector<FileOverlap> overlaps;
    std::vector<HiddenModule> hidden_modules;
    Strings conda_packages; ///< Each entry reads "name version". Not all are Python packages.
    BuildTools build_tools;
    Strings past_limits; ///< A limit has cut the check of these packages short.

    /// Returns the first package of this name on the import path, or null.
    const Package* package(std::string_view name) const;
    /// Returns the names of the packages that another installed package requires.
    std::set<std::string> required_packages() const;
};

/// Says why this Python was checked, and not another.
enum class ChoiceReason : std::uint8_t {
    Named,
    Activated,
    CurrentFolder,
    OnPath,
    Registered,
    Project,
    Script,
    CondaName,
    Kernel,
};
constexpr auto names_of(ChoiceReason /*tag*/) {
    return enum_names("named", "activated", "current-folder", "on-path", "registered", "project",
                      "script", "conda-name", "kernel");
}

struct PythonChoice {
    bool named_by_user = false;
    ChoiceReason reason = ChoiceReason::Named;
    std::string source;  ///< This variable, folder, script, name or kernel file led to the Python.
    std::string project; ///< The environment serves the project in this folder.
    /// These other environments have a framework. They are looked for only if this one has none.
    Strings alternatives;
    std::string store_alias;  ///< This is set if `python` runs the Microsoft Store's placeholder.
    std::string behind_alias; ///< This real interpreter comes after the placeholder on PATH.
    std::string launcher;     ///< This script or shim is first on PATH, and its target is unknown.
};

/// The effect of this line of an activation script cannot be known without running the script.
struct UnclearSetting {
    std::string script;
    std::int64_t line = 0;
    std::string variable;
};

/// Lists the environment's activation scripts that set variables relevant to the diagnosis.
struct Activation {
    Strings counted;     ///< The snapshot's variables include the effect of these scripts.
    Strings not_counted; ///< These scripts are for another shell, or the target does not run them.
    std::vector<UnclearSetting> unclear;
};

struct LibraryCopy {
    LibraryFile file;
    SearchRule rule = SearchRule::FullPath;
    Verdict verdict = Verdict::Chosen;
    bool has_the_symbols = false; ///< True if this shadowed copy has what the chosen copy lacks.
};

/// Records a request for a library, and how the loader will resolve it.
struct LibraryUse {
    std::string name;
    std::string needed_by; ///< This is the path of the file that requests the library.
    bool by_name = false;  ///< True if the library is opened at run time, not by an import table.
    Feature feature = Feature::Import;
    std::vector<Place> searched;
    std::vector<LibraryCopy> copies;
    Strings missing_symbols; ///< The chosen copy lacks these required symbols or symbol versions.
    std::string symbols_needed_by;
    Strings undefined_symbols; ///< The chosen copy needs these, and no loaded library has them.
    Version toolset_needed;    ///< This is set if the chosen C++ runtime is too old to work.
    std::string owner;         ///< This package installed the library that is gone or damaged.

    const LibraryCopy* find(Verdict verdict) const;
    const LibraryCopy* chosen() const { return find(Verdict::Chosen); }
    /// True if the library will fail to load or to link.
    bool is_gap() const {
        return chosen() == nullptr || !missing_symbols.empty() || !undefined_symbols.empty() ||
               toolset_needed.known();
    }
};

enum class Device : std::uint8_t { Unknown, Cpu, Cuda, Other };
constexpr auto names_of(Device /*tag*/) { return enum_names("unknown", "cpu", "cuda", "other"); }

struct GpuCode {
    std::string path;
    std::vector<GpuTarget> targets;
};

/// This package, or extra of a package, installs NVIDIA's libraries where the framework finds them.
struct CudaExtra {
    std::string request; ///< pip installs this if it is set, as in "tensorflow[and-cuda]==2.22.0".
    std::vector<Dependency> dependencies;
};

/// Lists the libraries that a framework loads if the program has done something else first.
struct ImportOrderVariant {
    /// `Preloaded` means that the program has called the framework's own preload function.
    enum class Kind : std::uint8_t { Preloaded, AfterImportOf, AfterUseOf };
    Kind kind = Kind::Preloaded;
    std::string other;
    std::vector<LibraryUse> libraries;
};
constexpr auto names_of(ImportOrderVariant::Kind /*tag*/) {
    return enum_names("preloaded", "after-import-of", "after-use-of");
}

/// A native program, a library or a ctypes call has this consumer id.
constexpr const char* native_id = "native";

/// A consumer is anything that loads libraries: a Python package, or a native program or library.
struct Consumer {
    std::string id = native_id; ///< Any id is valid. data/frameworks.toml gives traits to some.
    std::string title;
    Architecture architecture = Architecture::Unknown; ///< This is the architecture of the process.
    bool is_store_app = false; ///< True if the process is a Microsoft Store app.
    std::string module;        ///< A program imports the consumer by this name.
    std::string package;       ///< This distribution owns the folder. It is empty if none does.
    std::string version;
    bool from_conda = false;
    std::string folder;
    /// An editable install has its sources here. Its compiled files are in `folder`.
    std::string source_folder;
    std::string hidden_folder; ///< This folder holds another copy, later on the import path.
    Device device = Device::Unknown;
    Version cuda;
    Version cudnn;
    Version tensorrt;         ///< Only a program on Paddle Inference has this version.
    std::string build_source; ///< The device and the versions above were read from this file.
    std::vector<GpuTarget> targets;
    std::string targets_source;
    std::vector<Dependency> dependencies; ///< Only NVIDIA's wheels are listed.
    CudaExtra cuda_extra;
    bool needs_toolkit = false; ///< True if the consumer cannot use NVIDIA's wheels.
    bool needs_avx = false;
    std::vector<LibraryUse> libraries;
    std::vector<GpuCode> library_code; ///< This is the code of the loaded cuDNN and TensorRT.
    std::vector<ImportOrderVariant> variants; ///< Only variants that change the loads are listed.

    bool is_native() const { return id == native_id; }
    const FrameworkProfile& profile() const { return profile_of(id); }
    /// Returns a copy of this consumer that has the variant's libraries.
    Consumer under(const ImportOrderVariant& variant) const;

    const Dependency* dependency_for(const Component& component) const;
    const LibraryUse* library(const std::string& name, const Paths& paths) const;
    /// Returns the libraries that load because of `use`, directly or not, in load order.
    std::vector<const LibraryUse*> brought_by(const LibraryUse& use, const Paths& paths) const;
    /// Returns the main library of the cuDNN that the consumer calls, or null. A framework that
    /// preloads a whole folder may also load another major version, which it does not use.
    const LibraryUse* main_cudnn() const;
};

/// Returns the main cuDNN library that a framework built with cuDNN `wanted` calls, or null.
const LibraryUse* find_main_cudnn(const std::vector<LibraryUse>& libraries, const Version& wanted);

struct LoadOf {
    const Consumer* consumer = nullptr;
    const LibraryUse* use = nullptr;
};

struct UnreadableFile {
    std::string path;
    FileError reason = FileError::ReadFailed;
};

/// Holds the facts about one target: its Python, its consumers and the libraries it can reach.
struct Environment {
    std::vector<Toolkit> toolkits;
    std::vector<InstalledLibrary> libraries;
    PythonChoice python_choice;
    std::optional<Python> python;
    Activation activation;
    std::vector<Consumer> consumers;
    /// These other packages have GPU code, use NVIDIA's libraries, or fail to load a library.
    std::vector<Consumer> extensions;
    Compilers compilers;
    std::vector<UnreadableFile> unreadable;
    std::vector<DeepStep> deep;
    std::string unfinished_change; ///< This is the number of an interrupted or running repair.

    /// Searches the extensions too.
    const Consumer* consumer(std::string_view id) const;
    const Consumer* consumer_of_package(std::string_view package) const;
};

/// A snapshot holds all that the rules know, as plain data in no language.
struct Snapshot : Machine, Environment {
    /// True for a CUDA build, unless it also serves the CPU and the machine has no GPU.
    bool wants_gpu(const Consumer& consumer) const;
    bool has_cuda_build() const;
    /// Returns one main cuDNN library per folder and major version.
    std::vector<InstalledLibrary> cudnn_installs() const;
    /// Returns the toolkit from NVIDIA's installer that contains `path`, or null.
    const Toolkit* toolkit_holding(const std::string& path) const;
};

} // namespace cudoctor
