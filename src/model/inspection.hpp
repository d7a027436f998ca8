#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/archive/archive_entry.hpp"
#include "formats/paddle/paddle_model.hpp"
#include "formats/python/wheel_tags.hpp"
#include "model/finding.hpp"
#include "model/snapshot.hpp"

// These types hold what `inspect` learns about files. They depend on no language or machine.
namespace cudoctor {

enum class FileKind : std::uint8_t {
    Unknown,
    Wheel,
    Archive,
    Sdk,
    Library,
    Program,
    Model,
    Weights,
    Checkpoint
};
constexpr auto names_of(FileKind /*tag*/) {
    return enum_names("unknown", "wheel", "archive", "sdk", "library", "program", "model",
                      "weights", "checkpoint");
}

/// `Altered` means that the archive is valid, but its content does not match its RECORD.
enum class Integrity : std::uint8_t { Unchecked, Intact, Altered, Damaged, CutShort, ErrorPage };
constexpr auto names_of(Integrity /*tag*/) {
    return enum_names("unchecked", "intact", "altered", "damaged", "cut-short", "error-page");
}

struct Fault {
    enum class Kind : std::uint8_t {
        Crc,
        Stream,
        Structure,
        NoEnd,
        Hash,
        Absent,
        Text,
        // The next kinds do not mean that the file is damaged.
        Unsupported,
        OverLimit,
        Unreadable
    };
    Kind kind = Kind::Structure;
    std::string detail; ///< This is the affected entry, if any. For `Text`, it is the headline.
};
constexpr auto names_of(Fault::Kind /*tag*/) {
    return enum_names("crc", "stream", "structure", "no-end", "hash", "absent", "text",
                      "unsupported", "over-limit", "unreadable");
}

/// Says what a file is and what it was built for, according to one source.
struct BuildFacts {
    std::string product; ///< This is the id of a framework or a component.
    std::string package; ///< A wheel's package name is normalised as pip does it.
    std::string version;
    std::optional<Os> os;
    Architecture architecture = Architecture::Unknown;
    Device device = Device::Unknown;
    Version cuda;
    Version cudnn;
    Version tensorrt;
    Version driver; ///< An installer brings this driver.
    Version glibc;
    std::optional<bool> avx;
    std::string math; ///< The math library is "mkl" or "openblas".
    std::string compiler;
    std::string crt; ///< This is MSVC's C++ runtime option without the slash, as in "MT" or "MDd".
    std::vector<WheelTag> tags;
    std::string anchor;         ///< An add-on is compiled for this package, such as torch.
    std::string anchor_release; ///< The name gives this specifier of the anchor's releases.
    std::optional<bool> new_cxx_abi;
};

/// Pairs a piece of a file name with one of its meanings.
struct NameField {
    std::string text;
    std::string key;
    std::string value;
};

struct DecodedName {
    FileKind kind = FileKind::Unknown; ///< The file name's extension decides the kind.
    BuildFacts build;
    std::vector<NameField> fields;
    std::string wheel_name; ///< This is the file name in the form that pip requires.

    bool is_installer() const { return kind == FileKind::Program && !build.product.empty(); }
};

/// Records a fact on which a file's name and its content disagree.
struct Disagreement {
    std::string key;
    std::string named;
    std::string found;
};

/// Holds the symbols that a library imports from one library of a framework. An ELF file does not
/// say which of them has a symbol, so there the name is empty.
struct AnchorImport {
    std::string library;
    Strings symbols;
};

struct InspectedLibrary {
    LibraryFile file;
    Os os = Os::Linux;
    bool is_program = false;
    Version glibc;
    std::vector<GpuTarget> targets;
    std::string anchor; ///< The library links with the libraries of the framework with this id.
    std::vector<AnchorImport> anchor_imports;
};

/// Records what the installed anchor lacks of the things that one library of a wheel imports.
struct AnchorGap {
    std::string path;
    Strings libraries;
    Strings symbols;
};

/// Holds the result of comparing an add-on with the files of the installed anchor.
struct AnchorLinks {
    std::int64_t compared = 0; ///< This counts the libraries whose symbols were looked up.
    std::vector<AnchorGap> gaps;
    std::optional<bool> new_cxx_abi; ///< This is the installed anchor's ABI.
};

struct ModelFile {
    std::string path; ///< The path is empty if no file was found.
    std::optional<FileError> error;
    std::string headline; ///< This is set if the file holds text, such as a Git LFS pointer.
    bool is_checkpoint = false;
};

struct InspectedModel {
    ModelFile graph_file;
    ModelGraph graph;
    ModelFile weights_file;
    std::vector<TensorSpec> stored; ///< The weights file holds these tensors.
    bool separate_weights = false;  ///< True if each weight has its own file, as Paddle 1 allowed.

    bool has_graph() const { return !graph_file.path.empty() && !graph_file.error; }
};

struct InspectedFile {
    std::string path;
    std::string name;
    FileKind kind = FileKind::Unknown;
    bool name_only = false; ///< True if the file is not on the disk.
    bool in_pip_cache = false;
    bool has_unknown_payload = false; ///< True if data of no stated length is appended to it.
    std::uint64_t size = 0;

    Integrity integrity = Integrity::Unchecked;
    std::vector<Fault> faults;
    /// A tar has no index, so its entries are kept to avoid reading the whole archive again.
    std::vector<ArchiveEntry> tar_entries;
    std::int64_t entries = 0; ///< This counts the files in an archive.
    std::int64_t hashes = 0;  ///< This counts the files that were compared with RECORD.

    DecodedName named;
    BuildFacts build; ///< The content takes priority, then the name, then the tables.
    std::vector<Disagreement> disagreements;
    std::string rename_to;     ///< This is the correct path of a wheel whose name pip refuses.
    bool rename_taken = false; ///< True if another file already has the path `rename_to`.

    std::string requires_python;
    std::vector<Dependency> dependencies;
    std::vector<InspectedLibrary> libraries;
    GpuCode code;  ///< This is the main library's code, without targets that have few kernels.
    Strings needs; ///< An SDK loads these non-system libraries but does not contain them.
    std::optional<InspectedModel> model;
    AnchorLinks links;

    bool is_binary() const { return kind == FileKind::Library || kind == FileKind::Program; }
    /// True if the inspection could have missed a fault in the file.
    bool is_unexamined() const {
        return name_only || has_unknown_payload || kind == FileKind::Unknown ||
               (integrity == Integrity::Unchecked && !faults.empty());
    }
    bool is_broken() const { return integrity > Integrity::Intact; }
};

/// The repair appends this to the name of a damaged cache entry, so that pip does not find it.
constexpr const char* set_aside_ending = ".damaged";

struct Inspection {
    std::vector<InspectedFile> files;
    Strings pip_caches;
    Strings skipped; ///< These files in the folders are of no kind that can be inspected.
};

struct TargetMachine {
    Snapshot snapshot;
    bool lacks_gpu = false; ///< A machine that is described without a GPU may still have one.
};

struct Assessment {
    Findings findings;
    /// Each file's entry is true if nothing rules the file out, and unset if too little is known.
    std::vector<std::optional<bool>> fits;
};

/// Returns a title such as "cuDNN 8.6.0", or "" if the build has neither a product nor a package.
std::string release_title(const BuildFacts& build);
/// Returns a title such as "torch 2.9" or "torch 2.10.0+", or "" if the build is no add-on.
std::string anchor_title(const BuildFacts& build);
/// Returns text such as "CUDA 11.8" for the key and the value of a `NameField`.
Message describe_field(const std::string& key, const std::string& value);

} // namespace cudoctor
