#include "tables/bundling.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/lists.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {
namespace {

const DataNode& data() {
    static const DataNode file = load_data("bundling.toml");
    return file;
}

} // namespace

bool has_stem_among(std::string_view file_name, const Strings& stems) {
    const std::string stem = LibraryName::parse(file_name).stem;
    return std::ranges::any_of(stems, [&](const std::string& listed) {
        return listed.ends_with('*') ? stem.starts_with(before(listed, "*")) : stem == listed;
    });
}

bool belongs_to_driver(std::string_view file_name) {
    return has_stem_among(file_name, data()["driver"].texts("stems"));
}

bool belongs_to_linux(std::string_view file_name) {
    return file_name.starts_with("ld-linux") ||
           has_stem_among(file_name, data()["system"].texts("linux"));
}

bool is_linux_cpp_runtime(std::string_view file_name) {
    return has_stem_among(file_name, data()["system"].texts("cpp_runtime"));
}

bool is_debug_runtime(std::string_view file_name) {
    return std::ranges::any_of(data()["system"].rows("debug_runtime"), [&](const DataNode& row) {
        return equal_ignoring_case(file_name, row.value + ".dll");
    });
}

bool is_core_of_windows(std::string_view file_name) {
    return contains(data()["windows"].texts("core"), lower(file_name));
}

bool is_redistributable(std::string_view file_name) {
    return std::ranges::any_of(data()["windows"].rows("redistributable"), [&](const DataNode& row) {
        return lower(file_name).starts_with(row.value);
    });
}

bool has_namesake_in_windows(std::string_view file_name) {
    return contains(data()["windows"].texts("namesakes"), lower(file_name));
}

LibraryParts parts_of_library(std::string_view file_name) {
    for (const auto& row : data()["parts"].rows("rows")) {
        if (has_stem_among(file_name, {row.text("of")})) {
            return {row.texts("beside"), row.texts("cuda"), row.texts("needs")};
        }
    }
    return {};
}

const PaddleLayout& paddle_layout() {
    static const PaddleLayout layout{data()["paddle"].texts("libraries"),
                                     data()["paddle"].texts("optional"),
                                     data()["paddle"].texts("optional_cuda")};
    return layout;
}

bool is_paddles_own(std::string_view file_name) {
    return has_stem_among(file_name, data()["paddle"].texts("own"));
}

std::string paddle_mkl_name(Os os) { return data()["paddle"]["mkl"].text(name_of(os)); }

std::string tensorrt_file_name(std::string_view stem, const Version& tensorrt, Os os) {
    const std::string major = tensorrt.first(1).text();
    if (os == Os::Windows) {
        return std::string(stem) + (tensorrt.major() >= 10 ? "_" + major : "") + ".dll";
    }
    return library_file_name(stem, major, os);
}

} // namespace cudoctor
