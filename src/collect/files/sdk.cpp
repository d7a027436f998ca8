#include <algorithm>

#include "collect/files/identity.hpp"
#include "collect/imports/paddle_inference.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

/// A program must use the C runtime of its static libraries (LNK2038), and programs link glog. If
/// the SDK has no static library, the main DLL's imports show the runtime.
std::string crt_of(const Contents& contents) {
    for (const auto& [path, crt] : contents.crts) {
        if (base_name(path) == "glog.lib") {
            return crt;
        }
    }
    if (!contents.crts.empty()) {
        return contents.crts.begin()->second;
    }
    for (const auto& library : contents.libraries) {
        const Strings& imports = library.file.imports;
        if (library.os == Os::Windows &&
            has_stem_among(base_name(library.file.path), {"paddle_inference", "paddle_fluid"})) {
            const std::string crt = std::ranges::any_of(imports, is_vc_runtime) ? "MD" : "MT";
            return crt + (std::ranges::any_of(imports, is_debug_runtime) ? "d" : "");
        }
    }
    return {};
}

Strings opened_by_name(const BuildFacts& build) {
    if (build.device != Device::Cuda || !build.os) {
        return {};
    }
    const Consumer versions{.cuda = build.cuda, .cudnn = build.cudnn};
    const Version release = Version::parse(build.version);
    Strings names;
    for (const auto& [stem, feature] :
         profile_of("paddle").named_loads(release.known() ? release : Version{2, 5}, *build.os)) {
        names.push_back(versioned_name(versions, stem, *build.os));
        if (stem == "cublas" && build.cuda.major() >= 11) {
            names.push_back(versioned_name(versions, "cublasLt", *build.os));
        }
    }
    if (build.tensorrt.known()) {
        for (const char* stem : {"nvinfer", "nvinfer_plugin"}) {
            names.push_back(tensorrt_file_name(stem, build.tensorrt, *build.os));
        }
    }
    return names;
}

} // namespace

bool read_paddle_sdk(const Contents& contents, InspectedFile& file) {
    auto build = parse_paddle_version(contents.text_named("version.txt"));
    if (!build) {
        return false;
    }
    file.kind = FileKind::Sdk;
    file.build = std::move(*build);
    file.build.crt = crt_of(contents);
    const std::string settings = contents.text_named("CMakeCache.txt");
    if (const std::string_view avx = after(settings, "WITH_AVX:BOOL="); !avx.empty()) {
        file.build.avx = avx.starts_with("ON");
    }
    return true;
}

void find_sdk_needs(InspectedFile& sdk) {
    Strings names = opened_by_name(sdk.build);
    for (const auto& library : sdk.libraries) {
        const std::string own = base_name(library.file.path);
        for (const auto& name : library.file.imports) {
            const bool of_windows = library.os == Os::Windows && !is_vc_runtime(name) &&
                                    !is_paddles_own(name) && component_of(name) == nullptr;
            const bool always_loaded =
                has_stem_among(own, paddle_layout().libraries) || is_paddles_own(own);
            if (always_loaded && !of_windows && !belongs_to_linux(name) &&
                !is_linux_cpp_runtime(name)) {
                names.push_back(name);
            }
        }
    }
    for (const auto& name : names) {
        // Stems are compared, since libdnnl.so.3 may be a link, which is not listed as a library.
        const auto is_it = [&](const std::string& path) {
            return LibraryName::parse(base_name(path)).stem == LibraryName::parse(name).stem;
        };
        if (!name.empty() && std::ranges::none_of(sdk.needs, is_it) &&
            std::ranges::none_of(sdk.libraries, [&](const InspectedLibrary& library) {
                return is_it(library.file.path);
            })) {
            sdk.needs.push_back(name);
        }
    }
}

} // namespace cudoctor
