#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"
#include "base/paths.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {

enum class Shell : std::uint8_t { Cmd, PowerShell, Bash, Zsh, Fish };
constexpr auto names_of(Shell /*tag*/) {
    return enum_names("cmd", "powershell", "bash", "zsh", "fish");
}

constexpr const char* visible_devices = "CUDA_VISIBLE_DEVICES";

struct Variable {
    std::string name;
    std::string value;
    bool names_missing_folder = false; ///< This is checked only for variables that name a folder.
};

struct System {
    Os os = Os::Linux;
    Architecture architecture = Architecture::Unknown;
    bool lacks_avx = false;
    Version glibc;
    Shell shell = Shell::Bash;
    bool wsl = false;
    bool has_wsl_driver = false; ///< True if Windows has put its driver in /usr/lib/wsl/lib.
    bool container = false;
    bool has_apt = false;
    std::string current_folder;
    std::string home;
    std::vector<Variable> variables; ///< Only the variables relevant to the diagnosis are kept.
    /// Windows' page files may grow to this size. It is unset if Windows manages the size.
    std::optional<std::int64_t> page_file_mib;
    Strings saved_path; ///< On Windows, a new terminal gets this PATH.

    const Variable* variable(std::string_view name) const;
    std::string_view library_path_name() const {
        return os == Os::Windows ? "PATH" : "LD_LIBRARY_PATH";
    }
    Strings library_path() const;
    /// Returns the value of CUDA_VISIBLE_DEVICES that leaves only the GPU that has this number now.
    std::string name_of_visible_gpu(std::size_t number) const;
};

/// An adapter is a graphics card on the PCI bus.
struct Adapter {
    std::uint16_t vendor = 0;
    std::uint16_t device = 0;
    std::string name;

    std::string pci_id() const;
};

enum class GpuSource : std::uint8_t { Cuda, Nvml, NvidiaSmi, Pci };
constexpr auto names_of(GpuSource /*tag*/) {
    return enum_names("cuda", "nvml", "nvidia-smi", "pci");
}

struct Gpu {
    std::string name;
    /// The list is empty if unknown, and has several entries if several chips share the GPU's name.
    std::vector<Version> capabilities;
    GpuSource source = GpuSource::Cuda;
    bool visible = true;         ///< True if CUDA programs in this environment see the GPU.
    std::int64_t memory_mib = 0; ///< The size is 0 if it is unknown.
    std::int64_t free_mib = 0;
    std::optional<std::int64_t> mig_instances; ///< The count is set only if MIG mode is on.
};

enum class ProbeOutcome : std::uint8_t { NotAsked, Absent, Answered, Failed, TimedOut, Crashed };
constexpr auto names_of(ProbeOutcome /*tag*/) {
    return enum_names("not-asked", "absent", "answered", "failed", "timed-out", "crashed");
}

struct Probe {
    ProbeOutcome outcome = ProbeOutcome::NotAsked;
    std::string path;      ///< This library or program was queried.
    std::string step;      ///< This is the last call that the probe began.
    std::int64_t code = 0; ///< This is the call's error, or a crash's signal or exception.
    std::string detail;    ///< This is the loader's or the program's own message.

    bool failed_with(std::int64_t error) const {
        return outcome == ProbeOutcome::Failed && code == error;
    }
    bool is_stuck() const {
        return outcome == ProbeOutcome::TimedOut || outcome == ProbeOutcome::Crashed;
    }
};

struct Driver {
    Version version;
    Version cuda_level; ///< This is the newest CUDA version that the driver supports in full.
    bool level_from_table = false;
    Version kernel_module; ///< Only Linux has this version.
    ModuleKind module_kind = ModuleKind::Unknown;
    int time_limit_seconds = 0;
    Probe cuda;
    Probe nvml;
    Probe nvidia_smi;

    /// True if libcuda came from NVIDIA's forward-compatibility package, and not from the driver.
    bool uses_compat() const { return has_text(cuda.path, "compat/libcuda."); }
};

/// Holds the facts that all environments on a computer share.
struct Machine {
    System system;
    std::vector<Adapter> adapters;
    Driver driver;
    std::vector<Gpu> gpus;
    /// True if the GPUs and the driver are those of another machine than the one with the files.
    bool is_what_if = false;

    Paths paths() const { return Paths(system.os); }
    /// Returns the GPUs that a program would use: the visible ones, or all if none is visible.
    std::vector<const Gpu*> gpus_in_use() const;
};

/// Says how a folder was found.
enum class Origin : std::uint8_t { Variable, SearchPath, DefaultFolder, Conda, Wheel, Framework };
constexpr auto names_of(Origin /*tag*/) {
    return enum_names("variable", "search-path", "default-folder", "conda", "wheel", "framework");
}

struct Toolkit {
    std::string folder;
    Version version;
    Origin origin = Origin::DefaultFolder;

    bool operator==(const Toolkit& other) const = default;
};

/// Describes the nvcc that a build would run, and the host C++ compiler that nvcc would call.
struct Compilers {
    std::string nvcc; ///< The path is empty if no nvcc was found.
    Version cuda;
    std::string limits_source; ///< This header states `oldest_host` and `newest_host`.
    Version oldest_host; ///< Each limit is a GCC major, an MSVC toolset such as 14.39, or unknown.
    Version newest_host;
    std::string host; ///< This is a program or a toolset's folder, or empty if unknown.
    Version host_version;
    std::string fitting_host; ///< This other installed compiler is within the limits.
};

struct LibraryFile {
    std::string path;
    Architecture architecture = Architecture::Unknown;
    Version version;
    Version abi;                ///< This is the number in the soname or the DLL's name.
    Version cuda;               ///< A cuDNN library was built for this CUDA version.
    std::string fingerprint;    ///< Two builds differ in this, even if they have no version.
    std::int64_t link_time = 0; ///< Only a DLL has a link time. The unit is seconds.
    Strings imports;            ///< Only the imports that belong to a known component are kept.
};

/// Describes one of NVIDIA's libraries on the disk, whether or not anything loads it.
struct InstalledLibrary {
    LibraryFile file;
    Origin origin = Origin::DefaultFolder;
};

} // namespace cudoctor
