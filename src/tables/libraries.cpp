#include "tables/libraries.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

const DataNode& data() {
    static const DataNode file = load_data("libraries.toml");
    return file;
}

const Component* component_of_stem(std::string_view stem) {
    const std::string_view family = before(stem, "_");
    return find_first(components(), [&](const Component& component) {
        return std::ranges::any_of(component.stems, [&](const std::string& listed) {
            return equal_ignoring_case(listed, family);
        });
    });
}

std::string without_hash(std::string_view stem) {
    return std::string(is_hex(after(stem, "-"), 4) ? before(stem, "-") : stem);
}

/// Since CUDA 13, the toolkit's wheels share one folder and have no -cuNN suffix.
bool is_in_shared_wheel_folder(const Component& component, int cuda_major) {
    return cuda_major >= 13 && component.id != "cudnn" && component.id != "nccl";
}

} // namespace

Version version_of_number(int number) {
    const int scale = number >= 10000 ? 10000 : 1000;
    return {number / scale, number % scale / 100, number % 100};
}

const std::vector<Component>& components() {
    static const auto all = read_rows(data().rows("component"), [](const DataNode& row) {
        const auto style = parse_enum<VersionStyle>(row["version"].text("style"));
        return Component{row.text("id"),
                         row.text("title"),
                         row.texts("stems"),
                         row.text("package"),
                         row.text("folder"),
                         row["version"].text("function"),
                         style.value_or(VersionStyle::Result),
                         row.text("page")};
    });
    return all;
}

const Component* find_component(std::string_view id) {
    return find_first(components(), [&](const Component& component) { return component.id == id; });
}

LibraryName LibraryName::parse(std::string_view file_name) {
    const std::string name = lower(file_name);
    if (name.ends_with(".dll")) {
        const std::string_view base = before(name, ".dll");
        for (const std::string_view marker : {"64_", "32_", "_1"}) {
            if (const auto at = base.find(marker); at != std::string_view::npos) {
                return {std::string(base.substr(0, at)),
                        Version::parse(after(base.substr(at), "_"))};
            }
        }
        return {.stem = std::string(base)};
    }
    const Version number = Version::parse(after(name, ".so."));
    if (name.starts_with("lib") &&
        (name.ends_with(".so") || name.ends_with(".so." + number.text()))) {
        return {without_hash(before(name, ".so").substr(3)), number};
    }
    return {};
}

const Component* component_of(std::string_view file_name) {
    return component_of_stem(LibraryName::parse(file_name).stem);
}

std::string library_file_name(std::string_view stem, std::string_view number, Os os) {
    if (os == Os::Windows) {
        return std::string(stem).append("64_").append(number).append(".dll");
    }
    return std::string("lib").append(stem).append(number.empty() ? ".so" : ".so.").append(number);
}

std::string library_file_for_cuda(std::string_view stem, const Version& cuda, Os os) {
    const Component* const component = component_of_stem(stem);
    if (component == nullptr || !cuda.known()) {
        return {};
    }
    const auto index = static_cast<std::size_t>(component - components().data());
    std::string number;
    for (const auto& row : data().rows("component").at(index).rows("abi")) {
        if (cuda >= row.version("cuda")) {
            number = row.text(name_of(os));
        }
    }
    const bool beyond_tables = cuda.major() > data().number("newest_cuda");
    return number.empty() || beyond_tables ? "" : library_file_name(stem, number, os);
}

Version cuda_in_library_name(const LibraryName& name) {
    int major = name.number.major();
    int minor = name.number.minor();
    if (major >= 50) {
        minor = major % 10;
        major /= 10;
    }
    if (name.stem == "cudart" && major > 0 && major < 11) {
        return {major, minor};
    }
    const bool numbered = contains(Strings{"cudart", "cublas", "cublaslt", "nvrtc"}, name.stem);
    return numbered && major >= 11 ? Version{major} : Version();
}

bool is_driver_library(std::string_view file_name) {
    const std::string stem = LibraryName::parse(file_name).stem;
    return stem == "nvcuda" || stem == "cuda" || stem == "nvml" || stem == "nvidia-ml";
}

bool is_vc_runtime(std::string_view file_name) {
    const std::string name = lower(file_name);
    return std::ranges::any_of(data()["system"].rows("vc_runtime"), [&](const DataNode& start) {
        return name.starts_with(start.value);
    });
}

bool is_strict_openmp(std::string_view file_name) {
    return contains(data()["system"].texts("strict_openmp"), LibraryName::parse(file_name).stem);
}

bool is_linux_runtime(std::string_view file_name) {
    return contains(data()["system"].texts("linux_runtime"), LibraryName::parse(file_name).stem);
}

CudnnLayout cudnn_layout(int major) {
    CudnnLayout layout;
    for (const auto& row : data().rows("cudnn")) {
        if (row.number("major") != major) {
            continue;
        }
        for (const auto& part : row.rows("parts")) {
            layout.parts.push_back(
                {"cudnn_" + part.text("name"),
                 parse_enum<Feature>(part.text("feature")).value_or(Feature::Gpu),
                 part.flag("optional"), part.text("check"), part.version("from")});
        }
        layout.cublas_stems = row.texts("cublas");
    }
    return layout;
}

Version minimum_capability_of_cudnn(const Version& cudnn) {
    Version capability;
    for (const auto& row : data()["cudnn_floors"].rows("rows")) {
        if (cudnn >= row.version("from")) {
            capability = row.version("capability");
        }
    }
    return capability;
}

std::vector<Wheel> wheels_of(const Component& component, int cuda_major, Os os) {
    std::vector<Wheel> wheels;
    for (const auto& row : data()["wheels"].rows("rows")) {
        if (row.text("component") == component.id && row.number("cuda") == cuda_major &&
            parse_enum<Os>(row.text("os")).value_or(os) == os) {
            const std::string suffix = is_in_shared_wheel_folder(component, cuda_major)
                                           ? ""
                                           : "-cu" + std::to_string(cuda_major);
            wheels.push_back(
                {(row.text("package").empty() ? component.package : row.text("package")) + suffix +
                     row.text("ending"),
                 row.version("version"), row.texts("brings"), row.text("folder")});
        }
    }
    return wheels;
}

std::string wheel_folder(const Component& component, int cuda_major, Os os) {
    if (is_in_shared_wheel_folder(component, cuda_major)) {
        return "nvidia/cu" + std::to_string(cuda_major) +
               (os == Os::Windows ? "/bin/x86_64" : "/lib");
    }
    return "nvidia/" + component.folder + (os == Os::Windows ? "/bin" : "/lib");
}

const Component* component_of_package(std::string_view name) {
    return find_first(components(), [&](const Component& component) {
        return !component.package.empty() &&
               (name == component.package || name.starts_with(component.package + "-cu1"));
    });
}

} // namespace cudoctor
