#include "collect/files/reconcile.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "collect/files/file_name.hpp"
#include "tables/addons.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

/// Compares only the parts that both versions have, so 8.6 agrees with 8.6.0.163.
bool agree(const Version& a, const Version& b, std::size_t parts = 4) {
    parts = std::min({parts, a.size(), b.size()});
    return a.first(parts) == b.first(parts);
}

/// Returns the tags' Python versions, or nothing if a tag serves more than one version.
Strings exact_pythons(const std::vector<WheelTag>& tags) {
    Strings pythons;
    for (const auto& tag : tags) {
        if (!tag.python.starts_with("cp") || tag.abi.starts_with("abi3")) {
            return {};
        }
        add_once(pythons, python_of_tag(tag.python).text());
    }
    std::ranges::sort(pythons);
    return pythons;
}

std::vector<Disagreement> compare(const BuildFacts& named, const BuildFacts& found) {
    std::vector<Disagreement> differences;
    const auto texts = [&](const char* key, std::string_view a, std::string_view b) {
        if (!a.empty() && !b.empty() && a != b && a != "unknown" && b != "unknown") {
            differences.push_back({key, std::string(a), std::string(b)});
        }
    };
    const auto versions = [&](const char* key, const Version& a, const Version& b,
                              std::size_t parts) {
        if (!agree(a, b, parts)) {
            texts(key, a.text(), b.text());
        }
    };
    texts("package", named.package, found.package);
    if (found.package.empty()) {
        texts("product", title_of_product(named.product), title_of_product(found.product));
    }
    versions("version", Version::parse(named.version), Version::parse(found.version), 4);
    // NVIDIA names an archive after only one of the CUDA releases that it supports.
    versions("cuda", named.cuda, found.cuda, find_component(found.product) != nullptr ? 1 : 2);
    versions("cudnn", named.cudnn, found.cudnn, 2);
    versions("tensorrt", named.tensorrt, found.tensorrt, 2);
    if (named.os && found.os) {
        texts("os", name_of(*named.os), name_of(*found.os));
        texts("architecture", name_of(named.architecture), name_of(found.architecture));
    }
    texts("device", name_of(named.device), name_of(found.device));
    texts("math", named.math, found.math);
    if (named.avx && found.avx) {
        texts("avx", *named.avx ? "yes" : "no", *found.avx ? "yes" : "no");
    }
    texts("python", join(exact_pythons(named.tags), ", "), join(exact_pythons(found.tags), ", "));
    return differences;
}

/// Replaces `version` with `other` if the two agree and `other` is more precise.
void refine(Version& version, const Version& other) {
    if (other.size() > version.size() && agree(version, other)) {
        version = other;
    }
}

void complete(BuildFacts& build, const BuildFacts& other) {
    const Version own = Version::parse(build.version);
    const Version named = Version::parse(other.version);
    if (build.package.empty() && named.size() > own.size() && agree(own, named)) {
        build.version = other.version;
    }
    for (const auto text :
         {&BuildFacts::product, &BuildFacts::package, &BuildFacts::math, &BuildFacts::compiler,
          &BuildFacts::anchor, &BuildFacts::anchor_release}) {
        build.*text = (build.*text).empty() ? other.*text : build.*text;
    }
    build.os = build.os ? build.os : other.os;
    build.avx = build.avx ? build.avx : other.avx;
    build.new_cxx_abi = build.new_cxx_abi ? build.new_cxx_abi : other.new_cxx_abi;
    if (build.architecture == Architecture::Unknown) {
        build.architecture = other.architecture;
    }
    if (build.device == Device::Unknown) {
        build.device = other.device;
    }
    if (build.device != Device::Cpu) {
        refine(build.cuda, other.cuda);
        refine(build.cudnn, other.cudnn);
        refine(build.tensorrt, other.tensorrt);
    }
}

void complete_wheel_from_tables(BuildFacts& build) {
    const Version release = Version::parse(build.version);
    const bool plain = !has_text(build.version, "+");
    if (build.package == "paddlepaddle-gpu") {
        refine(build.cuda, profile_of("paddle").cuda_of_version(build.version));
    }
    // From PyTorch 1.8 on, every CUDA build for Windows has a version suffix.
    const bool pypi_torch =
        build.package == "torch" && build.os == Os::Windows && plain && release >= Version{1, 8};
    if (build.device == Device::Unknown && (build.package == "paddlepaddle" || pypi_torch)) {
        build.device = Device::Cpu;
    }
    if (build.product == "tensorflow" && build.device == Device::Cuda && plain) {
        refine(build.cuda, profile_of(build.product).default_build(release).cuda);
    }
    const bool needs_avx = (build.product == "paddle" && release >= Version{2, 5}) ||
                           (build.product == "tensorflow" && release >= Version{1, 6}) ||
                           build.package == "jaxlib";
    if (!build.avx && needs_avx && build.architecture == Architecture::X64) {
        build.avx = true;
    }
}

/// A framework's own libraries link with each other, which does not make it an add-on.
void find_anchor(InspectedFile& file) {
    BuildFacts& build = file.build;
    const AddOn* const addon = find_addon(build.package);
    const InspectedLibrary* const linked = find_first(
        file.libraries, [](const InspectedLibrary& library) { return !library.anchor.empty(); });
    const Dependency* const required = find_first(file.dependencies, [](const Dependency& asked) {
        return !profile_of(asked.package).own_libraries.empty();
    });
    if (linked != nullptr && build.product.empty()) {
        build.anchor = linked->anchor;
    } else if (addon != nullptr) {
        build.anchor = addon->anchor;
    } else if (required != nullptr && build.product.empty() && !file.libraries.empty()) {
        build.anchor = required->package;
    }
    if (build.os == Os::Windows) { // Such names keep the word, although only GCC has two ABIs.
        build.new_cxx_abi.reset();
    }
}

void reconcile_wheel(InspectedFile& file) {
    BuildFacts& build = file.build;
    // pip uses the tags in the file name, and many WHEEL files have outdated ones.
    if (!file.named.build.tags.empty()) {
        build.tags = file.named.build.tags;
    }
    build.glibc = file.named.build.glibc;
    if (!build.tags.empty() && build.tags.front().platform == "any") {
        build.os.reset(); // The libraries in such a wheel are optional.
        build.architecture = Architecture::Unknown;
    }
    complete(build, decode_release(build.package, build.version).build);
    complete_wheel_from_tables(build);
    find_anchor(file);
}

} // namespace

void reconcile(InspectedFile& file) {
    // The name of a zip that only holds a program or models may mean anything.
    const bool meaningful = file.name_only || file.is_broken() || file.kind == FileKind::Wheel ||
                            !file.build.product.empty() || file.named.is_installer();
    if (!meaningful) {
        return;
    }
    if (file.kind == FileKind::Unknown || (file.kind == FileKind::Archive && file.is_broken() &&
                                           file.named.kind != FileKind::Unknown)) {
        file.kind = file.named.kind;
    }
    file.disagreements = compare(file.named.build, file.build);
    complete(file.build, file.named.build);
    file.build.driver = file.named.build.driver;
    if (file.kind == FileKind::Wheel) {
        reconcile_wheel(file);
    }
    if (contains(Strings{"cudnn", "tensorrt", "cutensor"}, file.build.product)) {
        file.build.device = Device::Cuda;
    }
}

} // namespace cudoctor
