#include "collect/packages/hidden_modules.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "formats/python/module_names.hpp"

namespace cudoctor {
namespace {

/// Python has imported these before it looks at any folder of the user's, or has them built in.
bool cannot_be_hidden(const std::string& name) {
    return name.starts_with('_') ||
           contains(Strings{"abc", "builtins", "codecs", "encodings", "errno", "gc", "io",
                            "itertools", "marshal", "os", "site", "stat", "sys", "time", "math"},
                    name);
}

/// A source checkout of an application is there on purpose. It does harm only if it takes the place
/// of a compiled package, since a checkout has no compiled files.
bool is_harmful_folder(const Host& host, const std::string& folder, const PackageFiles& package) {
    const Paths paths = host.paths();
    const auto is_absent = [&](const CodeFile& file) {
        return !host.is_file(paths.join(paths.parent(folder), file.path));
    };
    Strings compiled;
    for (const auto& file : package.files) {
        if (!file.is_source() && before(file.path, "/") == package.module) {
            if (!is_absent(file)) {
                return false;
            }
            compiled.emplace_back(file.path);
        }
    }
    return !compiled.empty() && host.is_file(paths.join(folder, "__init__.py"));
}

/// Projects have an evaluate.py or a datasets.py of their own, which does no harm if nothing else
/// wants the package of that name.
bool is_harmful_file(const Host& host, const std::string& file, const PackageFiles& package,
                     ModuleFinder& finder) {
    const auto is_foreign = [&](const PythonModule* importer) {
        return importer->owner != nullptr && importer->owner != &package;
    };
    const auto is_it = [&](const SourceImport& statement) {
        return statement.level == 0 && before(statement.module, ".") == package.module;
    };
    return !std::ranges::all_of(package.files, &CodeFile::is_source) ||
           std::ranges::any_of(finder.find(package.module).importers, is_foreign) ||
           std::ranges::any_of(scan_module(host.read_bytes(file).value_or(""), "", {}).imports,
                               is_it);
}

std::optional<HiddenModule>
find_hidden_by(const Host& host, const std::string& path,
               const std::map<std::string, const PackageFiles*>& by_module, ModuleFinder& finder) {
    const std::string file = host.paths().name(path);
    const bool is_file = file.ends_with(".py");
    const std::string name = is_file ? file.substr(0, file.size() - 3) : file;
    if (!is_module_name(name) || cannot_be_hidden(name)) {
        return std::nullopt;
    }
    if (const auto found = by_module.find(name); found != by_module.end()) {
        const PackageFiles& package = *found->second;
        const bool hides = package.root != host.paths().parent(path) &&
                           (is_file ? is_harmful_file(host, path, package, finder)
                                    : is_harmful_folder(host, path, package));
        return hides ? std::optional(HiddenModule{name, package.package->name, path})
                     : std::nullopt;
    }
    const PythonModule& module = finder.find(name);
    return is_file && module.kind == PythonModule::Kind::Standard && module.is_reached
               ? std::optional(HiddenModule{name, "", path})
               : std::nullopt;
}

} // namespace

std::vector<HiddenModule> find_hidden_modules(const Host& host, const Python& python,
                                              const InstalledFiles& installed,
                                              ModuleFinder& finder) {
    const Paths paths = host.paths();
    if (python.kind == PythonKind::Embedded) {
        return {};
    }
    std::map<std::string, const PackageFiles*> by_module;
    for (const auto& package : installed.packages()) {
        by_module.emplace(package.module, &package);
    }
    Strings folders;
    for (const auto& entry : paths.split_list(host.variable_text("PYTHONPATH"))) {
        add_once(folders, host.absolute(entry));
    }
    const std::size_t on_path = folders.size();
    add_once(folders, host.facts().current_folder);
    std::vector<HiddenModule> hidden;
    for (std::size_t i = 0; i < folders.size(); ++i) {
        // A package's folder holds its submodules, and a program does not start there.
        const bool is_package = host.is_file(paths.join(folders[i], "__init__.py"));
        const bool holds_packages =
            std::ranges::count(python.packages, folders[i], &Package::site) > 0;
        for (const auto& path :
             is_package || holds_packages ? Strings() : host.entries(folders[i])) {
            if (auto module = find_hidden_by(host, path, by_module, finder)) {
                module->everywhere = i < on_path;
                hidden.push_back(std::move(*module));
            }
        }
    }
    return hidden;
}

} // namespace cudoctor
