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

namespace cudoctor {

enum class Shell : std::uint8_t { Cmd, PowerShell, Bash, Zsh, Fish };
constexpr auto names_of(Shell /*tag*/) {
    return enum_names("cmd", "powershell", "bash", "zsh", "fish");
}

struct Variable {
    std::string name;
    std::string value;
    bool names_missing_folder = false; ///< For variables that should name a folder.
};

struct System {
    Os os = Os::Linux;
    Architecture architecture = Architecture::Unknown;
    bool lacks_avx = false;
    Version glibc;
    Shell shell = Shell::Bash;
    bool wsl = false;
    bool has_wsl_driver = false; ///< Windows has put its driver in /usr/lib/wsl/lib.
    bool container = false;
    bool has_apt = false;
    std::string current_folder;
    std::string home;
    std::vector<Variable> variables; ///< Only those that bear on the diagnosis.
    /// Windows: the size that the page files may grow to; none if Windows chooses it.
    std::optional<std::int64_t> page_file_mib;
    Strings saved_path; ///< Windows: the PATH that a new terminal gets.

    const Variable* variable(std::string_view name) const;
    /// PATH on Windows, LD_LIBRARY_PATH on Linux.
    std::string_view library_path_name() const {
        return os == Os::Windows ? "PATH" : "LD_LIBRARY_PATH";
    }
    Strings library_path() const;
};

/// A graphics card on the PCI bus.
struct Adapter {
    std::uint16_t vendor = 0;
    std::uint16_t device = 0;
    std::string name;

    /// Such as "10de:2504".
    std::string pci_id() const;
};

enum class GpuSource : std::uint8_t { Cuda, Nvml, NvidiaSmi, Pci };
constexpr auto names_of(GpuSource /*tag*/) {
    return enum_names("cuda", "nvml", "nvidia-smi", "pci");
}

struct Gpu {
    std::string name;
    /// One, unless it was looked up by a name that several chips share; none if unknown.
    std::vector<Version> capabilities;
    GpuSource source = GpuSource::Cuda;
    bool visible = true;         ///< To CUDA programs in this environment.
    std::int64_t memory_mib = 0; ///< 0 if unknown.
    std::int64_t free_mib = 0;
};

enum class ProbeOutcome : std::uint8_t { NotAsked, Absent, Answered, Failed, TimedOut, Crashed };
constexpr auto names_of(ProbeOutcome /*tag*/) {
    return enum_names("not-asked", "absent", "answered", "failed", "timed-out", "crashed");
}

/// One way of asking the driver, and how it went.
struct Probe {
    ProbeOutcome outcome = ProbeOutcome::NotAsked;
    std::string path;      ///< Of the library or program.
    std::string step;      ///< The last call that it began.
    std::int64_t code = 0; ///< That call's error, or the signal or exception of a crash.
    std::string detail;    ///< The loader's or the program's own words.

    bool is_stuck() const {
        return outcome == ProbeOutcome::TimedOut || outcome == ProbeOutcome::Crashed;
    }
};

struct Driver {
    Version version;
    Version cuda_level; ///< The newest CUDA that it has all features of.
    bool level_from_table = false;
    Version kernel_module; ///< Linux.
    int time_limit_seconds = 0;
    Probe cuda;
    Probe nvml;
    Probe nvidia_smi;
};

/// The system, the driver and the GPUs, which every environment on a computer shares.
struct Machine {
    System system;
    std::vector<Adapter> adapters;
    Driver driver;
    std::vector<Gpu> gpus;

    Paths paths() const { return Paths(system.os); }
    /// Returns the GPUs that a program would use: the visible ones, or all if none is visible.
    std::vector<const Gpu*> gpus_in_use() const;
};

/// What led us to a folder.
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

/// The nvcc that a build would run, and the C++ compiler that it would call.
struct Compilers {
    std::string nvcc; ///< Empty if there is none.
    Version cuda;
    std::string limits_source; ///< The header that states the next two.
    Version oldest_host; ///< GCC's major, or MSVC's toolset such as 14.39. Either may be unknown.
    Version newest_host;
    std::string host; ///< A program or a toolset's folder; empty if it is unknown.
    Version host_version;
    std::string fitting_host; ///< Another one on the machine, within the limits.
};

struct LibraryFile {
    std::string path;
    Architecture architecture = Architecture::Unknown;
    Version version;
    Version abi;                ///< The number in its soname or DLL name.
    Version cuda;               ///< For cuDNN, the CUDA that it was built for.
    std::string fingerprint;    ///< Differs between builds, also where the version is unknown.
    std::int64_t link_time = 0; ///< Of a DLL, in seconds.
    Strings imports;            ///< Of its imports, those that belong to a component.
};

/// One of NVIDIA's libraries on the disk, whether or not anything loads it.
struct InstalledLibrary {
    LibraryFile file;
    Origin origin = Origin::DefaultFolder;
};

} // namespace cudoctor
