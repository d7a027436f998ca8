#include "survey/frameworks/installation.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "survey/python_packages.hpp"

namespace cudoctor {
namespace {

bool matches(std::string_view text, std::string_view pattern) {
    return has_text(pattern, "*")
               ? text.starts_with(before(pattern, "*")) && text.ends_with(after(pattern, "*"))
               : text == pattern;
}

const Package* package_in(const Python& python, const Strings& names, const std::string& site) {
    for (const auto& name : names) {
        if (const auto* package = find_first(python.packages, [&](const Package& p) {
                return p.name == name && p.site == site;
            })) {
            return package;
        }
    }
    return nullptr;
}

} // namespace

std::optional<Framework> find_framework(Surveyor& surveyor, const Python& python, FrameworkId id,
                                        const std::string& module) {
    const Paths paths = surveyor.paths();
    const Strings& packages = profile_of(id).packages;
    const std::string marker = module + "/__init__.py";
    Strings sites = python.import_path;
    std::erase_if(sites, [&](const std::string& site) {
        return !surveyor.host().is_file(paths.join(site, marker));
    });
    for (const auto& package : python.packages) {
        // Uninstalling one of two packages that share the folder leaves the other without files.
        if (sites.empty() && contains(packages, package.name) &&
            contains(read_installed_files(surveyor, package), marker)) {
            sites.push_back(package.site);
        }
    }
    if (sites.empty()) {
        return std::nullopt;
    }
    Framework framework{.id = id,
                        .title = profile_of(id).title,
                        .architecture = python.architecture,
                        .packaged = python.packaged,
                        .module = module,
                        .folder = paths.join(sites.front(), module)};
    if (sites.size() > 1) {
        framework.hidden_folder = paths.join(sites[1], module);
    }
    if (const Package* const package = package_in(python, packages, sites.front())) {
        framework.package = package->name;
        framework.version = package->version;
        framework.from_conda = package->from_conda;
        framework.requirements = package->requirements;
        std::erase_if(framework.requirements, [](const Requirement& requirement) {
            return !requirement.package.starts_with("nvidia-") &&
                   requirement.package != "cuda-toolkit";
        });
    }
    return framework;
}

std::string find_own_file(Surveyor& surveyor, const Python& python, const Framework& framework,
                          const Strings& patterns) {
    const Paths paths = surveyor.paths();
    for (const auto& pattern : patterns) {
        const std::string path = paths.join(framework.folder, pattern);
        for (const auto& file : surveyor.host().entries(paths.parent(path))) {
            if (matches(paths.name(file), paths.name(path))) {
                return file;
            }
        }
    }
    const std::string site = paths.parent(framework.folder);
    const Package* const package = package_in(python, {framework.package}, site);
    for (const auto& file :
         package != nullptr ? read_installed_files(surveyor, *package) : Strings()) {
        if (std::ranges::any_of(patterns, [&](const std::string& pattern) {
                return matches(file, join({paths.name(framework.folder), pattern}, "/"));
            })) {
            return paths.join(site, file);
        }
    }
    return {};
}

std::string extension_ending(const Host& host) { return host.is_windows() ? ".pyd" : ".so"; }

std::map<std::string, std::string> read_version_file(Surveyor& surveyor, const Framework& framework,
                                                     const std::string& key) {
    auto fields = read_assignments(surveyor.text(framework.build_source));
    if (!fields.contains(key) && surveyor.host().is_file(framework.build_source)) {
        surveyor.note(framework.build_source, FileError::Malformed);
    }
    return fields;
}

Version imported_cudnn(Surveyor& surveyor, const Strings& files) {
    for (const auto& file : files) {
        for (const auto& import : surveyor.describe(file).imports) {
            if (const LibraryName name = LibraryName::parse(import); name.stem == "cudnn") {
                return name.number.first(1);
            }
        }
    }
    return {};
}

Supplier read_supplier(Surveyor& surveyor, const Package* package, const std::string& extra) {
    Supplier supplier;
    if (package != nullptr) {
        supplier.requirements = read_requirements(surveyor, *package, {}, extra);
    }
    if (!supplier.requirements.empty()) {
        supplier.request = package->name + "[" + extra + "]==" + package->version;
    }
    return supplier;
}

Version cudnn_of_supplier(const Supplier& supplier) {
    const auto* cudnn = find_first(supplier.requirements, [](const Requirement& requirement) {
        return component_of_package(requirement.package) == find_component("cudnn");
    });
    return cudnn != nullptr ? cudnn->floor().first(2) : Version();
}

Version cuda_in_package_name(std::string_view name) {
    const int number = Version::parse(trim(after(name, "-cu"), "da")).major();
    if (number >= 100) { // cupy-cuda117
        return {number / 10, number % 10};
    }
    return number > 0 ? Version{number} : Version();
}

} // namespace cudoctor
