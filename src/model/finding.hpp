#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/enum_names.hpp"
#include "base/message.hpp"
#include "base/text.hpp"
#include "tables/frameworks.hpp"

namespace cudoctor {

enum class Code : std::uint8_t {
    ChangeUnfinished,
    GpuTooOld,
    GpuTooNew,
    CpuLacksAvx,
    DriverMissing,
    DriverFailed,
    DriverLibraryMismatch,
    DriverStubLoaded,
    ContainerGpuMissing,
    DriverTooOld,
    GpuNotVisible,
    PythonBroken,
    WheelIncompatible,
    PlatformUnsupported,
    PackageConflict,
    PackageIncomplete,
    CompanionMismatch,
    CpuOnlyBuild,
    ShellStale,
    BitnessMismatch,
    VcRuntimeMissing,
    SystemRuntimeTooOld,
    LibraryVersionMismatch,
    LibraryMissing,
    OpenmpDuplicate,
    ArchiveCorrupt,
    DownloadFailed,
    ToolkitMissing,
    ToolkitMismatch,
    HostCompilerUnsupported,
    CrtMismatch,
    GpuOutOfMemory,
    PageFileTooSmall,
    NonAsciiPath,
    SettingsInvalid,
    ModelFilesWrong,
    TrtEngineIncompatible,
    TrtShapeOutOfRange,
    TrtUnsupportedOp,
    TrtNotApplied,
    RunFailed,
    OutputMismatch,
    PythonStoreAlias,
    EnvVarSuspect,
    ActivationUnclear,
    NothingChecked,
    PythonUnknown,
    PredictionDiffers,
    FileUnreadable,
    ProgramError,
    HarmlessMessage,
    BuildUnconfirmed,
};
/// Among findings of one severity, this is also their order: the deeper cause first.
constexpr auto names_of(Code /*tag*/) {
    return enum_names(
        "change-unfinished", "gpu-too-old", "gpu-too-new", "cpu-lacks-avx", "driver-missing",
        "driver-failed", "driver-library-mismatch", "driver-stub-loaded", "container-gpu-missing",
        "driver-too-old", "gpu-not-visible", "python-broken", "wheel-incompatible",
        "platform-unsupported", "package-conflict", "package-incomplete", "companion-mismatch",
        "cpu-only-build", "shell-stale", "bitness-mismatch", "vc-runtime-missing",
        "system-runtime-too-old", "library-version-mismatch", "library-missing", "openmp-duplicate",
        "archive-corrupt", "download-failed", "toolkit-missing", "toolkit-mismatch",
        "host-compiler-unsupported", "crt-mismatch", "gpu-out-of-memory", "page-file-too-small",
        "non-ascii-path", "settings-invalid", "model-files-wrong", "trt-engine-incompatible",
        "trt-shape-out-of-range", "trt-unsupported-op", "trt-not-applied", "run-failed",
        "output-mismatch", "python-store-alias", "env-var-suspect", "activation-unclear",
        "nothing-checked", "python-unknown", "prediction-differs", "file-unreadable",
        "program-error", "harmless-message", "build-unconfirmed");
}

/// An error will fail; a warning may, and says when.
enum class Severity : std::uint8_t { Error, Warning, Note };
constexpr auto names_of(Severity /*tag*/) { return enum_names("error", "warning", "note"); }

struct Evidence {
    enum class Kind : std::uint8_t { Found, Searched, Needs, Because, Quote };
    Kind kind = Kind::Because;
    Message text;
    std::vector<Message> details; ///< Shown to a person only on request.

    bool operator==(const Evidence& other) const = default;
};
constexpr auto names_of(Evidence::Kind /*tag*/) {
    return enum_names("found", "searched", "needs", "because", "quote");
}

struct RunProgram {
    /// What `fix` does in its place, in a way that can be undone. It never runs the program itself.
    enum class Purpose : std::uint8_t {
        ForTheUser,
        Preparation,     ///< Nothing: only typed commands need it.
        InstallPackages, ///< The operands are pip's.
        RemovePackages,
        InstallArchive, ///< A component, its version, its CUDA, and a folder.
        MakeLink,       ///< A name and its target.
    };
    Strings arguments;
    Purpose purpose = Purpose::ForTheUser;
    Strings operands;
    bool operator==(const RunProgram& other) const = default;
};

struct ChangeVariable {
    enum class How : std::uint8_t { Set, Unset, Prepend };
    How how = How::Set;
    std::string name;
    std::string value;
    bool operator==(const ChangeVariable& other) const = default;
};
constexpr auto names_of(ChangeVariable::How /*tag*/) {
    return enum_names("set", "unset", "prepend");
}

struct RenameFile {
    std::string from;
    std::string to;
    bool operator==(const RenameFile& other) const = default;
};

/// Data and not a line of text, so that each shell gets its own syntax.
using Action = std::variant<std::monostate, RunProgram, ChangeVariable, RenameFile>;

struct FixStep {
    Message text;
    Action action;
    /// Marks the steps of a second way, to be taken in place of the first and not after it.
    bool alternative = false;

    bool operator==(const FixStep& other) const = default;
};
using Fix = std::vector<FixStep>;

struct Finding {
    Code code = Code::LibraryMissing;
    Severity severity = Severity::Error;
    std::string subject;
    Message message;
    std::vector<Evidence> evidence;
    Fix fix;
    std::vector<Finding> consequences;    ///< What goes away with it.
    std::optional<FrameworkId> framework; ///< If it concerns one alone.
};
using Findings = std::vector<Finding>;

} // namespace cudoctor
