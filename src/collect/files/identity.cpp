#include "collect/files/identity.hpp"

#include <algorithm>
#include <numeric>

#include "base/lists.hpp"
#include "collect/files/file_name.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/program/library_version.hpp"
#include "collect/python/packages.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

using Libraries = std::vector<InspectedLibrary>;

std::string component_id(const InspectedLibrary& library) {
    const Component* const component = component_of(base_name(library.file.path));
    return component != nullptr ? component->id : "";
}

/// Returns the values of the "key: value" lines before the first empty line.
Strings values_of(const std::string& text, std::string_view key) {
    Strings values;
    for (const auto& line : split_lines(before(before(text, "\n\n"), "\r\n\r\n"))) {
        if (auto [name, value] = split_pair(line, ':'); equal_ignoring_case(name, key)) {
            values.push_back(std::move(value));
        }
    }
    return values;
}

std::string value_of(const std::string& text, std::string_view key) {
    const Strings values = values_of(text, key);
    return values.empty() ? "" : values.front();
}

/// Returns the product's own libraries, without the dependencies that are bundled with it.
Libraries own_libraries(const InspectedFile& file) {
    const std::string own = find_component(file.build.product) != nullptr ? file.build.product : "";
    Libraries libraries = file.libraries;
    std::erase_if(libraries,
                  [&](const InspectedLibrary& library) { return component_id(library) != own; });
    return libraries;
}

/// Sets a fact only if all libraries agree, since some packages hold a build per system or CUDA.
void read_common_build(const Libraries& libraries, BuildFacts& build) {
    std::vector<Os> systems;
    std::vector<Architecture> architectures;
    std::vector<int> majors;
    Version cuda;
    for (const auto& library : libraries) {
        if (library.is_program && libraries.size() > 1) {
            continue;
        }
        add_once(systems, library.os);
        add_once(architectures, library.file.architecture);
        build.glibc = std::max(build.glibc, library.glibc);
        if (library.file.cuda.known()) {
            add_once(majors, library.file.cuda.major());
            cuda = std::max(cuda, library.file.cuda);
        }
    }
    if (systems.size() == 1 && architectures.size() == 1) {
        build.os = systems.front();
        build.architecture = architectures.front();
    }
    if (majors.size() == 1 && !build.cuda.known() && build.device != Device::Cpu) {
        build.cuda = cuda;
    }
}

/// Returns the code of the library with the most kernels. TensorRT's per-GPU libraries are skipped.
GpuCode main_code(const Libraries& libraries) {
    const auto kernels = [](const InspectedLibrary& library) {
        const std::string stem = LibraryName::parse(base_name(library.file.path)).stem;
        if (component_id(library) == "tensorrt" && stem != "nvinfer" && stem != "nvinfer_lean") {
            return 0;
        }
        return std::accumulate(library.targets.begin(), library.targets.end(), 0,
                               [](int sum, const GpuTarget& target) { return sum + target.count; });
    };
    const auto main = std::ranges::max_element(libraries, {}, kernels);
    if (main == libraries.end() || kernels(*main) == 0) {
        return {};
    }
    return {main->file.path, significant_targets(main->targets)};
}

void set_cuda_or_cpu(const std::string& cuda, bool other_vendor, BuildFacts& build) {
    build.cuda = Version::parse(cuda).first(2);
    const Device otherwise = other_vendor ? Device::Other : Device::Cpu;
    build.device = build.cuda.known() ? Device::Cuda : otherwise;
}

void read_paddle_wheel(const Contents& contents, BuildFacts& build) {
    auto fields = read_assignments(contents.text_at("paddle/version/__init__.py") +
                                   contents.text_at("paddle/version.py"));
    if (fields.contains("cuda_version")) {
        set_cuda_or_cpu(fields["cuda_version"], build.package != "paddlepaddle", build);
        build.cudnn = Version::parse(fields["cudnn_version"]);
    }
    const auto has = [&](std::string_view core) {
        return std::ranges::any_of(contents.libraries, [&](const InspectedLibrary& library) {
            return has_text(library.file.path, core);
        });
    };
    if (has("core_noavx") || has("core_avx")) {
        build.avx = !has("core_noavx");
    }
}

void read_framework_files(const Contents& contents, BuildFacts& build) {
    if (build.product == "paddle") {
        read_paddle_wheel(contents, build);
    }
    if (auto fields = read_assignments(contents.text_at("torch/version.py"));
        fields.contains("cuda")) {
        set_cuda_or_cpu(fields["cuda"], !fields["hip"].empty() || !fields["xpu"].empty(), build);
    }
    if (auto fields = read_assignments(contents.text_named("build_and_package_info.py"));
        !fields["cuda_version"].empty()) {
        set_cuda_or_cpu(fields["cuda_version"], false, build);
    }
    const std::string tensorflow = contents.text_named("build_info.py");
    const Strings words = split_words(after(tensorflow, "is_cuda_build"), " '\",=:()\r\n");
    if (!words.empty()) {
        build.device = words.front() == "True" ? Device::Cuda : Device::Cpu;
        const std::string_view cuda = trim(after(tensorflow, "'cuda_version'"), " ',:");
        build.cuda = Version::parse(cuda).size() > 1 ? Version::parse(cuda).first(2) : Version();
    }
}

bool read_wheel(const Contents& contents, InspectedFile& file) {
    const std::string metadata = contents.text_named("METADATA");
    if (value_of(metadata, "Name").empty()) {
        return false;
    }
    const BuildFacts release =
        decode_release(value_of(metadata, "Name"), value_of(metadata, "Version")).build;
    file.kind = FileKind::Wheel;
    file.build = {
        .product = release.product, .package = release.package, .version = release.version};
    for (const auto& tag : values_of(contents.text_named("WHEEL"), "Tag")) {
        constexpr std::size_t tag_limit = 256;
        if (file.build.tags.size() < tag_limit) {
            append(file.build.tags, expand_wheel_tags(tag));
        }
    }
    file.requires_python = value_of(metadata, "Requires-Python");
    file.dependencies =
        parse_dependencies(metadata, {.os = file.named.build.os.value_or(Os::Linux),
                                      .architecture = file.named.build.architecture});
    read_framework_files(contents, file.build);
    return true;
}

/// A program that ships cuDNN among many other libraries does not count as a cuDNN archive.
void read_nvidia_archive(const Contents& contents, BuildFacts& build) {
    const auto total = std::ranges::count(contents.libraries, false, &InspectedLibrary::is_program);
    for (const auto& header : version_headers()) {
        const std::string text = contents.text_named(header.file);
        const auto own = std::ranges::count(contents.libraries, header.product, component_id);
        if (!build.version.empty() || (own * 2 <= total && (total > 0 || text.empty()))) {
            continue;
        }
        build.product = header.product;
        Strings parts;
        for (const auto& macro : header.macros) {
            parts.push_back(std::to_string(defined_number(text, macro)));
        }
        build.version = parts.front() == "0" ? "" : join(parts, ".");
    }
}

} // namespace

void identify_package(Contents contents, InspectedFile& file) {
    std::ranges::sort(contents.libraries, {},
                      [](const InspectedLibrary& library) { return library.file.path; });
    if (!read_wheel(contents, file) && !read_paddle_sdk(contents, file)) {
        read_nvidia_archive(contents, file.build);
    }
    file.libraries = std::move(contents.libraries);
    const Libraries own = own_libraries(file);
    read_common_build(own, file.build);
    for (const auto& library : own) {
        if (file.build.version.empty() && library.file.version.known()) {
            file.build.version = library.file.version.text();
        }
    }
    // In a broken archive the main library may be the one that is lost.
    if (file.integrity <= Integrity::Altered) {
        file.code = main_code(own);
    }
    if (file.build.cuda.known() || !file.code.targets.empty()) {
        file.build.device = Device::Cuda;
    }
    if (file.kind == FileKind::Sdk) {
        find_sdk_needs(file);
    }
}

void identify_binary(InspectedLibrary library, InspectedFile& file) {
    file.kind = library.is_program ? FileKind::Program : FileKind::Library;
    file.build.product = component_id(library);
    file.build.version = library.file.version.text();
    file.libraries = {std::move(library)};
    read_common_build(file.libraries, file.build);
    file.code = main_code(file.libraries);
    if (file.build.cuda.known() || !file.libraries.front().targets.empty()) {
        file.build.device = Device::Cuda;
    }
}

} // namespace cudoctor
