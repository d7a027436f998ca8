#include "model/inspection.hpp"

#include <map>

#include "tables/products.hpp"

namespace cudoctor {
namespace {

Message describe_system(const std::string& value) {
    if (value == "any") {
        return Message("inspect.any-system");
    }
    const auto os = parse_enum<Os>(value);
    const std::string title = os == Os::Windows ? "Windows" : "Linux";
    return Message::verbatim(os ? title : value);
}

Message describe_abi(const std::string& value) {
    if (value == "none") {
        return Message("inspect.any-abi");
    }
    return value == "abi3" ? Message("inspect.stable-abi") : Message::verbatim("ABI " + value);
}

} // namespace

std::string release_title(const BuildFacts& build) {
    const std::string name =
        build.package.empty() ? title_of_product(build.product) : build.package;
    return name.empty() ? "" : std::string(trim(name + " " + build.version));
}

std::string anchor_title(const BuildFacts& build) {
    const std::string_view release = trim(build.anchor_release, ">=.*");
    const bool open_ended = build.anchor_release.starts_with(">");
    return std::string(trim(build.anchor + " " + std::string(release))) + (open_ended ? "+" : "");
}

Message describe_field(const std::string& key, const std::string& value) {
    static const std::map<std::string, std::string> titles{{"cuda", "CUDA "},
                                                           {"cudnn", "cuDNN "},
                                                           {"tensorrt", "TensorRT "},
                                                           {"python", "Python "},
                                                           {"glibc", "glibc >= "}};
    if (const auto title = titles.find(key); title != titles.end()) {
        return Message::verbatim(title->second + value);
    }
    if (key == "os") {
        return describe_system(value);
    }
    if (key == "driver") {
        return Message("inspect.brings-driver").with("version", value);
    }
    if (key == "abi") {
        return describe_abi(value);
    }
    if (key == "architecture") {
        return Message::of("architecture",
                           parse_enum<Architecture>(value).value_or(Architecture::Unknown));
    }
    if (key == "package" || key == "version") {
        return key == "package" ? Message("inspect.package").with("name", value)
                                : Message("inspect.version").with("version", value);
    }
    if (key == "avx") {
        return value == "yes" ? Message("inspect.avx") : Message("inspect.no-avx");
    }
    if (key == "device") {
        return value == "cuda" ? Message("inspect.for-gpu") : Message("inspect.for-cpu");
    }
    if (key == "cxx11-abi") {
        return value == "yes" ? Message("inspect.new-cxx-abi") : Message("inspect.old-cxx-abi");
    }
    if (key == "math") {
        return Message::verbatim(value == "mkl" ? "MKL" : "OpenBLAS");
    }
    return Message::verbatim(value);
}

} // namespace cudoctor
