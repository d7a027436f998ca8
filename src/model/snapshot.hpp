#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/paths.hpp"
#include "formats/binary/fatbin.hpp"
#include "loader/trace.hpp"
#include "model/deep.hpp"
#include "model/machine.hpp"
#include "tables/packages.hpp"

namespace cudoctor {

enum class PythonKind : std::uint8_t { System, Venv, Uv, Conda, Embedded, Store };
constexpr auto names_of(PythonKind /*tag*/) {
    return enum_names("system", "venv", "uv", "conda", "embedded", "store");
}

struct Package {
    std::string name; ///< As pip compares it.
    std::string version;
    std::string site;     ///< The folder that it is installed in.
    std::string metadata; ///< Its .dist-info or .egg-info.

    bool from_conda = false;
    /// Of other packages than those below, only the requirements that a fix could break.
    std::vector<Dependency> dependencies;
    // These are read only for the frameworks, their companions and NVIDIA's wheels.
    std::string variant;      ///< Such as "cu124" or "cpu", where its files tell.
    Strings lost_files;       ///< Code that its RECORD lists and that is gone.
    std::string other_python; ///< The Python of its wheel's tag, if that is not this one.

    std::string title() const { return name + " " + version; }
};

/// What `fix` has an environment do at each start. See docs/fix.md.
struct StartupHook {
    struct Setting {
        std::string name;
        std::string value;
    };
    Strings folders; ///< Windows: they go first on PATH.
    std::vector<Setting> variables;
    std::vector<Setting> preloads; ///< A module, and a library that loads just before it.
};

/// A module that an editable install serves through a finder, and not through the import path.
struct EditableModule {
    std::string name;
    std::string folder;         ///< The source folder, which holds its __init__.py.
    std::string site;           ///< The folder that holds the finder.
    bool precedes_path = false; ///< True if Python asks the finder before the import path.
};

/// The metadata or the files of a framework that `import` does not find as a package.
struct FrameworkRemains {
    std::string framework;
    std::string path;
};

struct Python {
    PythonKind kind = PythonKind::System;
    Version version;
    Architecture architecture = Architecture::Unknown;
    std::string executable;
    std::string program; ///< What really runs: a Windows venv only starts its base's python.exe.
    std::string prefix;
    std::string base_prefix;
    bool program_is_gone = false;
    bool home_is_wrong = false;  ///< PYTHONHOME names a folder without its standard library.
    std::string fatal_path_file; ///< A .pth file whose encoding ends its start.
    bool conda_base = false;
    bool is_store_app = false;       ///< From the Microsoft Store, or a venv on such a Python.
    bool externally_managed = false; ///< pip refuses to install into it.
    std::string site;                ///< Where pip installs.
    std::string user_site;
    Strings import_path; ///< sys.path, without the standard library and the script's folder.
    std::vector<EditableModule> editables; ///< Only those of frameworks.
    std::vector<Package> packages;
    std::vector<FrameworkRemains> remains;
    std::string mkl_openmp; ///< The OpenMP runtime of a conda NumPy that uses MKL.
    StartupHook hook;

    /// The first on the import path, or null.
    const Package* package(std::string_view name) const;
};

/// How the interpreter was chosen.
struct PythonChoice {
    bool named_by_user = false;
    std::string store_alias;  ///< The Store's placeholder, if that is what `python` runs.
    std::string behind_alias; ///< The real interpreter later on PATH.
    std::string launcher;     ///< A script or shim first on PATH that we cannot see through.
};

/// A line of an activation script whose effect only running it would show.
struct UnclearSetting {
    std::string script;
    std::int64_t line = 0;
    std::string variable;
};

/// The environment's activation scripts, as far as they set variables that bear on the diagnosis.
struct Activation {
    Strings counted;     ///< The snapshot's variables are those that these scripts leave.
    Strings not_counted; ///< These are for another shell, or the target does not run them.
    std::vector<UnclearSetting> unclear;
};

struct LibraryCopy {
    LibraryFile file;
    SearchRule rule = SearchRule::FullPath;
    Verdict verdict = Verdict::Chosen;
    bool has_the_symbols = false; ///< Of a shadowed copy: it has what the chosen one lacks.
};

/// A library that a framework loads, and what the loader will make of the request.
struct LibraryUse {
    std::string name;
    std::string needed_by; ///< A path.
    bool by_name = false;  ///< Opened at run time, not through an import table.
    Feature feature = Feature::Import;
    std::vector<Place> searched; ///< Folders.
    std::vector<LibraryCopy> copies;
    Strings missing_symbols; ///< Or symbol versions: wanted of the chosen copy, and not in it.
    std::string symbols_needed_by;
    Strings undefined_symbols; ///< Wanted by the chosen copy, and in no loaded library.
    Version toolset_needed;    ///< Of the C++ runtime, where the chosen copy is too old to work.
    std::string owner;         ///< The package that installed it, if it is gone or damaged.

    const LibraryCopy* find(Verdict verdict) const;
    const LibraryCopy* chosen() const { return find(Verdict::Chosen); }
    /// Whether it will not load, or not link.
    bool is_gap() const {
        return chosen() == nullptr || !missing_symbols.empty() || !undefined_symbols.empty() ||
               toolset_needed.known();
    }
};

enum class Device : std::uint8_t { Unknown, Cpu, Cuda, Other };
constexpr auto names_of(Device /*tag*/) { return enum_names("unknown", "cpu", "cuda", "other"); }

/// The GPU code in a library.
struct GpuCode {
    std::string path;
    std::vector<GpuTarget> targets;
};

/// The package, or its extra, that brings NVIDIA's libraries where the framework finds them.
struct CudaExtra {
    std::string request; ///< For pip, such as "tensorflow[and-cuda]==2.22.0"; empty if none.
    std::vector<Dependency> dependencies;
};

/// What a framework loads in a program that has done something else first.
struct ImportOrderVariant {
    enum class Kind : std::uint8_t { Preloaded, AfterImportOf, AfterUseOf };
    Kind kind =
        Kind::Preloaded; ///< Preloaded: it has called the framework's own function for that.
    std::string other;
    std::vector<LibraryUse> libraries;
};
constexpr auto names_of(ImportOrderVariant::Kind /*tag*/) {
    return enum_names("preloaded", "after-import-of", "after-use-of");
}

/// A program, a library or a call of ctypes has this id.
constexpr const char* native_id = "native";

/// A consumer is anything that loads libraries: a Python package, or a native program or library.
struct Consumer {
    std::string id = native_id; ///< Any id is valid. data/frameworks.toml gives traits to some.
    std::string title;
    Architecture architecture = Architecture::Unknown; ///< Of its process.
    bool is_store_app = false;                         ///< Its process is a Store program.
    std::string module;                                ///< What a program imports.
    std::string package; ///< The distribution; empty if none claims the folder.
    std::string version;
    bool from_conda = false;
    std::string folder;
    /// The sources of an editable install. Its compiled files are in `folder`, which may differ.
    std::string source_folder;
    std::string hidden_folder; ///< Another copy, later on the import path.
    Device device = Device::Unknown;
    Version cuda;
    Version cudnn;
    std::string build_source; ///< The file that says all this.
    std::vector<GpuTarget> targets;
    std::string targets_source;
    std::vector<Dependency> dependencies; ///< NVIDIA's wheels that it depends on.
    CudaExtra cuda_extra;
    bool needs_toolkit = false; ///< NVIDIA's wheels do not serve it.
    bool needs_avx = false;
    std::vector<LibraryUse> libraries;
    std::vector<GpuCode> library_code;        ///< Of the cuDNN and the TensorRT that it loads.
    std::vector<ImportOrderVariant> variants; ///< Only those that change what it loads.

    bool is_native() const { return id == native_id; }
    const FrameworkProfile& profile() const { return profile_of(id); }
    /// The same framework with the libraries of one of its circumstances.
    Consumer under(const ImportOrderVariant& variant) const;

    const Dependency* dependency_for(const Component& component) const;
    const LibraryUse* library(const std::string& name, const Paths& paths) const;
    /// The libraries that load because of `use`, directly or not, in their order.
    std::vector<const LibraryUse*> brought_by(const LibraryUse& use, const Paths& paths) const;
    /// The main library of the cuDNN that it calls, if that loads. A framework that preloads a
    /// whole folder may have another major in its process too, unused.
    const LibraryUse* main_cudnn() const;
};

/// The same among any libraries, for a framework that was built with `wanted`.
const LibraryUse* find_main_cudnn(const std::vector<LibraryUse>& libraries, const Version& wanted);

struct LoadOf {
    const Consumer* consumer = nullptr;
    const LibraryUse* use = nullptr;
};

struct UnreadableFile {
    std::string path;
    FileError reason = FileError::ReadFailed;
};

/// What one target brings to a machine: its Python, its consumers, and the libraries in its reach.
struct Environment {
    std::vector<Toolkit> toolkits;
    std::vector<InstalledLibrary> libraries;
    PythonChoice python_choice;
    std::optional<Python> python;
    Activation activation;
    std::vector<Consumer> consumers;
    Compilers compilers;
    std::vector<UnreadableFile> unreadable;
    std::vector<DeepStep> deep;
    std::string unfinished_change; ///< The number of a repair that was cut off, or still runs.

    const Consumer* consumer(std::string_view id) const;
    const Consumer* consumer_of_package(std::string_view package) const;
};

/// A snapshot holds all that the rules know, as plain data in no language.
struct Snapshot : Machine, Environment {
    /// Whether it is a CUDA build, and not merely a package for both on a machine with no GPU.
    bool wants_gpu(const Consumer& consumer) const;
    bool has_cuda_build() const;
    /// One main library of cuDNN per folder and major version.
    std::vector<InstalledLibrary> cudnn_installs() const;
    /// The installer's toolkit that holds `path`, or null.
    const Toolkit* toolkit_holding(const std::string& path) const;
};

} // namespace cudoctor
