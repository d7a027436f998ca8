#include "collect/program/library_version.hpp"

#include <cstdint>
#include <cstring>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// Describes an x86 instruction that ends in a 32-bit constant.
struct Instruction {
    std::string_view start;
    std::size_t constant_at = 0;
};
constexpr Instruction move_to_eax{"\xB8", 1};
constexpr Instruction move_to_local{"\xC7\x85", 6};

/// Returns the version that the code loads with the instruction `move`. Other instructions can hold
/// the same bytes, so `decode` must reject implausible values, and two results count as none.
template <typename Decode>
Version version_in_code(std::string_view code, const Instruction& move, Decode decode) {
    std::vector<Version> versions;
    std::int32_t number = 0;
    for (; code.size() >= move.constant_at + sizeof number; code.remove_prefix(1)) {
        std::memcpy(&number, &code[move.constant_at], sizeof number);
        if (code.starts_with(move.start) && decode(number).known()) {
            add_once(versions, decode(number));
        }
    }
    return versions.size() == 1 ? versions.front() : Version();
}

Version release_in_code(std::string_view code, const Instruction& move, int major) {
    return version_in_code(code, move, [&](int number) {
        constexpr int patch_limit = 20;
        const Version version = number > 0 ? version_of_number(number) : Version();
        return version.major() == major && version.part(2) < patch_limit ? version : Version();
    });
}

Version decode_cuda(int number) {
    const bool plausible =
        number >= 8000 && number < 30000 && number % 10 == 0 && number % 1000 < 200;
    return plausible ? Version::from_cuda_number(number) : Version();
}

/// cudnnGetVersion and cudnnGetCudartVersion return constants, which can be read from their x86-64
/// code. They are exports of cudnn_ops_infer (8), cudnn_graph (9) or the one library (7). On Linux
/// most other parts hold the constant in their *VersionCheck export.
void read_cudnn_code(Collector& collector, Image& image, int major, LibraryFile& file) {
    const auto code = [&](std::string_view symbol) {
        return collector.value_or_note(image.code_of(symbol), file.path);
    };
    const Version version = release_in_code(code("cudnnGetVersion"), move_to_eax, major);
    if (version.known()) {
        file.version = version;
    }
    file.cuda = version_in_code(code("cudnnGetCudartVersion"), move_to_eax, decode_cuda);
}

Version version_from_resource(const VersionResource& resource, const LibraryName& name) {
    if (name.stem.starts_with("cudnn")) {
        // Up to about cuDNN 8.8, the resource says 6.14.11.6050 and "Version 6.5.0".
        const bool real = resource.file_version.major() == name.number.major();
        return real ? resource.file_version.first(3) : Version();
    }
    return Version::parse(after(resource.description, "Version "));
}

/// Reads the header of the archive or wheel that the library's folder belongs to.
Version version_from_cudnn_header(Collector& collector, const std::string& folder, int major) {
    const std::string header = collector.text(collector.paths().normal(collector.paths().join(
        folder, major >= 8 ? "../include/cudnn_version.h" : "../include/cudnn.h")));
    if (defined_number(header, "CUDNN_MAJOR") != major) {
        return {};
    }
    return {major, defined_number(header, "CUDNN_MINOR"),
            defined_number(header, "CUDNN_PATCHLEVEL")};
}

/// In cuDNN 8 and 9 only the core part states its version, so the files beside it inherit that.
void complete_from_neighbours(Collector& collector, const std::string& real_path,
                              const std::string& core_stem, int major, LibraryFile& file) {
    const Paths paths = collector.paths();
    const std::string folder = paths.parent(real_path);
    const std::string core = paths.join(
        folder, library_file_name(core_stem, std::to_string(major), collector.host().facts().os));
    if (!collector.host().is_file(core)) {
        return;
    }
    const LibraryFile& neighbour = collector.describe(core);
    if (!file.version.known()) {
        file.version = neighbour.version;
    }
    if (file.version == neighbour.version) {
        file.cuda = neighbour.cuda;
    }
}

void read_cudnn_version(Collector& collector, Image& image, const LibraryName& name,
                        const std::string& real_path, LibraryFile& file) {
    const int major = name.number.major();
    const CudnnLayout layout = cudnn_layout(major);
    const std::string core_stem = layout.parts.empty() ? "cudnn" : layout.parts.front().stem;
    if (name.stem != core_stem) {
        const auto* part =
            find_first(layout.parts, [&](const CudnnPart& p) { return p.stem == name.stem; });
        if (part != nullptr && !part->version_check.empty() && !file.version.known()) {
            file.version = release_in_code(image.code_of(part->version_check).value_or({}),
                                           move_to_local, major);
        }
        complete_from_neighbours(collector, real_path, core_stem, major, file);
        return;
    }
    read_cudnn_code(collector, image, major, file);
    if (!file.version.known()) {
        file.version =
            version_from_cudnn_header(collector, collector.paths().parent(real_path), major);
    }
    for (const auto& import : file.imports) {
        const LibraryName cublas = LibraryName::parse(import);
        if (!file.cuda.known() && cublas.stem == "cublas" && cublas.number.major() < 20) {
            file.cuda = cublas.number.first(1);
        }
    }
}

} // namespace

void read_library_version(Collector& collector, LibraryFile& file) {
    const auto image = collector.value_or_note(collector.images().open(file.path), file.path);
    if (!image) {
        return;
    }
    const Paths paths = collector.paths();
    LibraryName name = LibraryName::parse(paths.name(file.path));
    std::string real_path = file.path;
    if (collector.host().is_windows()) {
        file.version = version_from_resource(
            collector.value_or_note(image->version_resource(), file.path), name);
    } else {
        // libcudnn.so links to libcudnn.so.8.6.0, or at least has the soname libcudnn.so.8.
        real_path = collector.host().real_path(file.path);
        if (const Version number = LibraryName::parse(image->header().soname).number;
            number.known()) {
            name.number = number;
        }
        const Version full = LibraryName::parse(paths.name(real_path)).number;
        if (full.size() >= 3) {
            file.version = full;
        }
    }
    file.abi = name.number;
    if (name.stem.starts_with("cudnn") && name.number.known()) {
        read_cudnn_version(collector, *image, name, real_path, file);
    }
    if (name.stem == "nvinfer" || name.stem == "nvinfer_lean") {
        // TensorRT 8 is the last release whose DLL, nvinfer.dll, has no number in its name.
        const int major = name.number.known() ? name.number.major() : 8;
        const Version stated =
            release_in_code(image->code_of("getInferLibVersion").value_or({}), move_to_eax, major);
        file.version = stated.known() ? stated : file.version;
    }
}

Version dll_file_version(Collector& collector, const std::string& path) {
    const auto image = collector.images().open(path);
    return image ? (*image)->version_resource().value_or({}).file_version : Version();
}

Version cuda_in_library_names(const Strings& names) {
    for (const auto& name : names) {
        if (Version cuda = cuda_in_library_name(LibraryName::parse(name)); cuda.known()) {
            return cuda;
        }
    }
    return {};
}

int defined_number(std::string_view header, std::string_view name) {
    const std::string directive = "#define " + std::string(name);
    for (auto rest = after(header, directive); !rest.empty(); rest = after(rest, directive)) {
        if (rest.front() == ' ' || rest.front() == '\t') {
            return Version::parse(before(rest, "\n")).major();
        }
    }
    return 0;
}

} // namespace cudoctor
