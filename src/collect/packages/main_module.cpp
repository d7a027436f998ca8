#include "collect/packages/main_module.hpp"

#include <algorithm>
#include <tuple>

#include "formats/python/module_names.hpp"

namespace cudoctor {
namespace {

/// A module or a folder that lies directly in some folder.
struct Child {
    int file_count = 0;
    bool is_module = false; ///< False for a folder without an __init__.py.
    bool is_folder = false;
};

std::map<std::string_view, Child> children_of(const PackageFiles& contents,
                                              const std::string& folder, Os os) {
    std::map<std::string_view, Child> children;
    for (const auto& file : contents.files) {
        const bool is_library = file.name().starts_with("lib") && !has_text(file.name(), "cpython");
        if (!file.path.starts_with(folder) ||
            (!file.is_source() && (is_library || !python_of_module_file(file.name(), os)))) {
            continue;
        }
        const std::string_view inner = file.path.substr(folder.size());
        const bool is_folder = has_text(inner, "/");
        Child& child = children[before(inner, is_folder ? "/" : ".")];
        ++child.file_count;
        child.is_folder = child.is_folder || is_folder;
        child.is_module = child.is_module || !is_folder || after(inner, "/") == "__init__.py";
    }
    std::erase_if(children, [](const auto& child) {
        const std::string_view name = child.first;
        return !is_module_name(name) || name.starts_with("__") || name == "setup" ||
               is_extra_file(std::string(name) + "/");
    });
    return children;
}

} // namespace

std::string find_main_module(const PackageFiles& contents, Os os) {
    constexpr int depth_limit = 4;
    const std::string& package = contents.package->name;
    std::string folder;
    for (int depth = 0; depth < depth_limit; ++depth) {
        const auto children = children_of(contents, folder, os);
        if (children.empty()) {
            break;
        }
        const auto rank = [&](const auto& child) {
            const std::string name = normal_package_name(folder + std::string(child.first));
            const std::string spelled = replace_all(name, "/", "-");
            return std::tuple(!child.first.starts_with('_'), spelled == package,
                              has_text(package, spelled), child.second.is_module,
                              child.second.file_count);
        };
        const auto& [name, child] = *std::ranges::max_element(children, {}, rank);
        // A namespace that holds plain modules has no main one.
        if (depth > 0 && !child.is_folder && children.size() > 1) {
            break;
        }
        folder.append(name).append("/");
        if (child.is_module) {
            break;
        }
    }
    return replace_all(std::string(trim(folder, "/")), "/", ".");
}

} // namespace cudoctor
