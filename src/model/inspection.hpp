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

// What `inspect` learns of files. Plain data, in no language and about no machine.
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

/// Altered: the archive is sound, and its content is not what its RECORD says.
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
        // These say nothing against the file.
        Unsupported,
        OverLimit,
        Unreadable
    };
    Kind kind = Kind::Structure;
    std::string detail; ///< The entry, if it concerns one; for Text, what the text says.
};
constexpr auto names_of(Fault::Kind /*tag*/) {
    return enum_names("crc", "stream", "structure", "no-end", "hash", "absent", "text",
                      "unsupported", "over-limit", "unreadable");
}

/// What something is, and what it was built for, as far as one source tells.
struct BuildFacts {
    std::string product; ///< A framework's or a component's id.
    std::string package; ///< Of a wheel, as pip compares it.
    std::string version;
    std::optional<Os> os;
    Architecture architecture = Architecture::Unknown;
    Device device = Device::Unknown;
    Version cuda;
    Version cudnn;
    Version tensorrt;
    Version glibc;
    std::optional<bool> avx;
    std::string math; ///< "mkl" or "openblas".
    std::string compiler;
    std::string crt; ///< MSVC's option for its C++ runtime, without the slash: "MT", "MDd".
    std::vector<WheelTag> tags;
};

/// A piece of a name, and one thing that it means.
struct NameField {
    std::string text;
    std::string key;
    std::string value;
};

struct DecodedName {
    FileKind kind = FileKind::Unknown; ///< By its ending.
    BuildFacts build;
    std::vector<NameField> fields;
    std::string wheel_name; ///< As pip needs it spelt.
};

/// The name says one thing, and the content another.
struct Disagreement {
    std::string key;
    std::string named;
    std::string found;
};

struct InspectedLibrary {
    LibraryFile file;
    Os os = Os::Linux;
    bool is_program = false;
    Version glibc;
    std::vector<GpuTarget> targets;
};

/// One of a model's two files.
struct ModelFile {
    std::string path; ///< Empty if none was found.
    std::optional<FileError> error;
    std::string headline; ///< What it says, if it is a text in place of the file.
    bool is_checkpoint = false;
};

struct InspectedModel {
    ModelFile graph_file;
    ModelGraph graph;
    ModelFile weights_file;
    std::vector<TensorSpec> stored; ///< In the weights file.
    bool separate_weights = false;  ///< A file for each, as Paddle 1 could save them.

    bool has_graph() const { return !graph_file.path.empty() && !graph_file.error; }
};

struct InspectedFile {
    std::string path;
    std::string name;
    FileKind kind = FileKind::Unknown;
    bool name_only = false; ///< It is not on the disk.
    bool in_pip_cache = false;
    bool has_unknown_payload = false; ///< True if data of no stated length is appended to it.
    std::uint64_t size = 0;

    Integrity integrity = Integrity::Unchecked;
    std::vector<Fault> faults;
    /// A tar has no directory, so only another pass over all of it could tell them again.
    std::vector<ArchiveEntry> tar_entries;
    std::int64_t entries = 0; ///< The files in an archive.
    std::int64_t hashes = 0;  ///< Those of them that were compared with RECORD.

    DecodedName named;
    BuildFacts build; ///< From the content, then from the name, then from the tables.
    std::vector<Disagreement> disagreements;
    std::string rename_to;     ///< For a wheel whose name pip refuses, the right path.
    bool rename_taken = false; ///< Another file has that path.

    std::string requires_python;
    std::vector<Dependency> dependencies;
    std::vector<InspectedLibrary> libraries;
    GpuCode code; ///< Of the main library, without its stray targets.
    Strings
        needs; ///< Of an SDK: the libraries that it loads and does not hold, the system's apart.
    std::optional<InspectedModel> model;

    bool is_binary() const { return kind == FileKind::Library || kind == FileKind::Program; }
    /// Whether a fault of the file could have gone unseen.
    bool is_unexamined() const {
        return name_only || has_unknown_payload || kind == FileKind::Unknown ||
               (integrity == Integrity::Unchecked && !faults.empty());
    }
    bool is_broken() const { return integrity > Integrity::Intact; }
};

/// What the fix adds to the name of a damaged entry, so that pip no longer finds it.
constexpr const char* set_aside_ending = ".damaged";

struct Inspection {
    std::vector<InspectedFile> files;
    Strings pip_caches; ///< The folders that were searched.
    Strings skipped;    ///< The files in the folders that are of no kind that can be inspected.
};

struct TargetMachine {
    Snapshot snapshot;
    bool lacks_gpu = false; ///< A machine that is described without a GPU may still have one.
};

struct Assessment {
    Findings findings;
    /// For each file, whether nothing rules it out on the machine; none if too little is known.
    std::vector<std::optional<bool>> fits;
};

/// "cuDNN 8.6.0", "nvidia-cudnn-cu12 9.1.0.70"; empty if it is neither a product nor a package.
std::string release_title(const BuildFacts& build);
/// "CUDA 11.8", for the key and the value of a name's field.
Message describe_field(const std::string& key, const std::string& value);

} // namespace cudoctor
