#include "collect/files/contents.hpp"

#include <algorithm>
#include <array>

#include "base/lists.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

bool tells_of_build(const std::string& path) {
    constexpr std::array<std::string_view, 5> in_wheels{
        "torch/version.py", "paddle/version.py", "paddle/version/__init__.py",
        "tensorflow/python/platform/build_info.py", "onnxruntime/capi/build_and_package_info.py"};
    const std::string name = base_name(path);
    const bool near_top = std::ranges::count(path, '/') <= 3;
    return contains(in_wheels, path) || is_wheel_metadata(path, "METADATA") ||
           is_wheel_metadata(path, "WHEEL") ||
           (near_top && (name == "version.txt" || name == "CMakeCache.txt")) ||
           std::ranges::any_of(version_headers(),
                               [&](const VersionHeader& header) { return header.file == name; });
}

bool is_static_library(const std::string& path) { return lower(path).ends_with(".lib"); }

/// MSVC writes /FAILIFMISMATCH:"RuntimeLibrary=MT_StaticRelease" into each C++ object.
std::string crt_stated_in(std::string_view library) {
    const std::string crt(before(after(library, "RuntimeLibrary=").substr(0, 4), "_"));
    return contains(Strings{"MT", "MD", "MTd", "MDd"}, crt) ? crt : "";
}

} // namespace

void Contents::add_start(const std::string& path, std::string start) {
    constexpr std::size_t count_limit = 64;
    if (is_static_library(path)) {
        if (std::string crt = crt_stated_in(start); !crt.empty()) {
            crts.emplace(path, std::move(crt));
        }
    } else if (texts.size() < count_limit) {
        texts.emplace(path, std::move(start));
    }
}

void Contents::add_library(FileResult<InspectedLibrary> library) {
    constexpr std::size_t count_limit = 5000;
    if (library && libraries.size() < count_limit) {
        libraries.push_back(std::move(*library));
    }
}

std::string Contents::text_named(const std::string& name) const {
    std::string nearest;
    for (const auto& [path, text] : texts) {
        if (base_name(path) == name && (nearest.empty() || path.size() < nearest.size())) {
            nearest = path;
        }
    }
    return text_at(nearest);
}

std::string Contents::text_at(const std::string& path) const {
    const auto found = texts.find(path);
    return found == texts.end() ? "" : found->second;
}

Fault::Kind fault_of(FileError error) {
    switch (error) {
    case FileError::Truncated:
        return Fault::Kind::NoEnd;
    case FileError::TooLarge:
        return Fault::Kind::OverLimit;
    case FileError::Malformed:
    case FileError::WrongFormat:
        return Fault::Kind::Structure;
    default:
        return Fault::Kind::Unreadable;
    }
}

bool is_wheel_metadata(const std::string& path, std::string_view name) {
    return before(path, "/").ends_with(".dist-info") && after(path, "/") == name;
}

std::size_t telling_size(const std::string& path) {
    if (is_static_library(path)) {
        return std::size_t{4} << 20U; // The symbol index comes before the first object.
    }
    return tells_of_build(path) ? std::size_t{256} << 10U : 0;
}

} // namespace cudoctor
