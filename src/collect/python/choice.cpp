#include "collect/python/choice.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view store_python = "PythonSoftwareFoundation.Python.3";

bool is_app_alias(const Host& host, const std::string& path) {
    return lower(host.paths().parent(path)).ends_with(R"(\microsoft\windowsapps)");
}

/// Windows puts this python.exe on every PATH. All it does is open the Store.
bool is_store_placeholder(const Host& host, const std::string& path) {
    if (!is_app_alias(host, path)) {
        return false;
    }
    if (const std::string target = host.alias_target(path); !target.empty()) {
        return !has_text(target, "PythonSoftwareFoundation.");
    }
    return host.entries(host.paths().parent(path), "PythonSoftwareFoundation.").empty();
}

std::string interpreter_in(const Host& host, const std::string& folder) {
    const Strings layouts = host.is_windows()
                                ? Strings{"Scripts/python.exe", "python.exe"}
                                : Strings{"bin/python", "bin/python3", "python", "python3"};
    for (const auto& layout : layouts) {
        if (std::string path = host.paths().join(folder, layout);
            !folder.empty() && host.is_file(path)) {
            return path;
        }
    }
    return {};
}

Strings find_all_on_path(const Host& host, const std::string& command) {
    Strings found;
    for (const auto& entry : host.search_path()) {
        const std::string folder = host.absolute(trim(entry, "\""));
        for (const auto& ending : host.is_windows() ? Strings{"", ".exe", ".bat"} : Strings{""}) {
            const std::string path = host.paths().join(folder, command + ending);
            if ((!host.is_windows() || has_text(command + ending, ".")) && host.is_file(path)) {
                add_once(found, path);
            }
        }
    }
    return found;
}

/// Picks the interpreter in the same steps as pyenv's shim script. Returns "" for "system".
std::string follow_pyenv_shim(Collector& collector, const std::string& shim) {
    const Host& host = collector.host();
    const Paths paths = host.paths();
    const std::string root = paths.parent(paths.parent(shim));
    std::string names = host.variable_text("PYENV_VERSION");
    for (std::string folder = host.facts().current_folder, last; names.empty() && folder != last;
         last = std::exchange(folder, paths.parent(folder))) {
        names = collector.text(paths.join(folder, ".python-version"));
    }
    if (names.empty()) {
        names = collector.text(paths.join(root, "version"));
    }
    const std::string versions = paths.join(root, "versions");
    for (const auto& line : split_words(names, "\r\n:")) {
        const std::string name(trim(before(line, "#")));
        std::string folder = paths.join(versions, name);
        if (!name.empty() && !host.is_folder(folder)) { // "3.11" stands for the newest 3.11.x.
            for (const auto& other : host.entries(versions, name + ".")) {
                if (Version::parse(paths.name(other)) > Version::parse(paths.name(folder))) {
                    folder = other;
                }
            }
        }
        if (std::string interpreter = interpreter_in(host, folder); !interpreter.empty()) {
            return interpreter;
        }
    }
    return {};
}

bool is_pyenv_shim(const Host& host, const std::string& path) {
    const std::string folder = host.paths().parent(path);
    return host.paths().name(folder) == "shims" &&
           host.is_folder(host.paths().join(host.paths().parent(folder), "versions"));
}

/// Python's install manager and uv put a python.exe on PATH that has no installation around it.
bool is_lone_program(const Host& host, const std::string& path) {
    const std::string folder = host.paths().parent(path);
    return host.is_windows() && host.entries(folder, "python", ".dll").empty() &&
           !host.is_folder(host.paths().join(folder, "Lib")) &&
           !host.is_file(host.paths().join(folder, "pyvenv.cfg")) &&
           store_package_of(host, path).empty();
}

/// Returns the interpreter behind a launcher, or "". Python's install manager writes the path into
/// a file beside each launcher. Without that file, a link is followed.
std::string follow_launcher(Collector& collector, const std::string& path) {
    const Host& host = collector.host();
    const std::string named(trim(collector.text(path + ".__target__")));
    const std::string target = named.empty() ? host.real_path(path) : named;
    return host.is_windows() && lower(target).ends_with(".exe") && host.is_file(target) &&
                   !is_app_alias(host, path) && !is_lone_program(host, target)
               ? target
               : "";
}

/// True if the file is a script or shim, which could start any interpreter.
bool is_opaque_launcher(const Host& host, const std::string& path) {
    if (is_app_alias(host, path)) {
        return store_package_of(host, path).empty();
    }
    const std::string above = host.paths().parent(host.paths().parent(path));
    if (host.is_file(host.paths().join(above, "pyvenv.cfg"))) {
        return false;
    }
    std::string start(2, '\0');
    const auto file = host.open(path);
    return lower(path).ends_with(".bat") || is_lone_program(host, path) ||
           host.paths().name(host.paths().parent(path)) == "shims" ||
           (file && (*file)->read_at(0, start) && start == "#!");
}

/// Returns the newest Python that an installer has registered (PEP 514), as the py launcher does.
std::string registered_python(const Host& host) {
    std::string best;
    Version best_version;
    for (const std::string key :
         {R"(HKCU\Software\Python\PythonCore)", R"(HKLM\Software\Python\PythonCore)"}) {
        for (const auto& tag : host.registry_subkeys(key)) {
            const std::string folder =
                host.registry_value(join({key, tag, "InstallPath"}, "\\"), "");
            if (std::string path = interpreter_in(host, folder);
                !path.empty() && Version::parse(tag) > best_version) {
                best = std::move(path);
                best_version = Version::parse(tag);
            }
        }
    }
    return best;
}

ChosenPython first_real_python(Collector& collector, const Strings& candidates) {
    const Host& host = collector.host();
    ChosenPython chosen;
    for (const auto& path : candidates) {
        if (is_store_placeholder(host, path)) {
            chosen.choice.store_alias = path;
        } else if (is_pyenv_shim(host, path)) {
            chosen.executable = follow_pyenv_shim(collector, path);
        } else if (is_opaque_launcher(host, path)) {
            chosen.executable = follow_launcher(collector, path);
            if (chosen.executable.empty()) {
                chosen.choice.launcher = path;
                break;
            }
        } else {
            chosen.executable = path;
        }
        if (!chosen.executable.empty()) {
            chosen.choice.behind_alias = chosen.choice.store_alias.empty() ? "" : path;
            break;
        }
    }
    return chosen;
}

ChosenPython active_python(Collector& collector) {
    const Host& host = collector.host();
    Strings candidates = find_all_on_path(host, "python");
    if (!host.is_windows()) {
        append(candidates, find_all_on_path(host, "python3"));
    }
    ChosenPython chosen = first_real_python(collector, candidates);
    for (const std::string_view variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        if (chosen.executable.empty()) {
            chosen.executable = interpreter_in(host, host.variable_text(variable));
        }
    }
    if (chosen.executable.empty()) {
        chosen.executable = registered_python(host);
    }
    return chosen;
}

Result<std::string> named_python(Collector& collector, const std::string& target) {
    const Host& host = collector.host();
    // cmd turns the end of "D:\my env\" into a quotation mark.
    const std::string path = host.absolute(host.is_windows() ? trim(target, "\"") : target);
    if (host.is_folder(path)) {
        if (std::string interpreter = interpreter_in(host, path); !interpreter.empty()) {
            return interpreter;
        }
        if (host.is_file(host.paths().join(path, "pyvenv.cfg"))) {
            return Message("target.broken-venv").with("path", path);
        }
        return Message("target.no-interpreter").with("path", path);
    }
    Strings candidates = host.is_file(path) ? Strings{path} : Strings();
    if (candidates.empty() && host.paths().name(target) == target) {
        candidates = find_all_on_path(host, target);
    }
    if (candidates.empty()) {
        return Message("target.missing").with("path", path);
    }
    if (!lower(host.paths().name(candidates.front())).starts_with("python")) {
        return Message("target.not-python").with("path", candidates.front());
    }
    std::string interpreter = first_real_python(collector, candidates).executable;
    if (interpreter.empty()) {
        return Message("target.launcher").with("path", candidates.front());
    }
    return interpreter;
}

} // namespace

std::string store_package_of(const Host& host, const std::string& executable) {
    std::string path = executable;
    if (is_app_alias(host, executable)) {
        path = host.alias_target(executable);
        const Strings packages = host.entries(host.paths().parent(executable), store_python);
        if (path.empty() && !packages.empty()) {
            path = packages.back();
        }
    }
    if (!has_text(path, store_python)) {
        return {};
    }
    // Under Program Files, a version and an architecture stand between the name and the publisher.
    const Strings fields =
        split_words(std::string(store_python).append(before(after(path, store_python), "\\")), "_");
    return fields.front() + "_" + fields.back();
}

Result<ChosenPython> choose_python(Collector& collector, const std::string& target) {
    ChosenPython chosen = active_python(collector);
    if (!target.empty()) {
        const auto named = named_python(collector, target);
        if (!named) {
            return named.error();
        }
        chosen.executable = *named;
        chosen.choice.named_by_user = true;
    }
    return chosen;
}

} // namespace cudoctor
