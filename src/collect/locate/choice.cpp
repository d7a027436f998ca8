#include "collect/locate/choice.hpp"

#include <algorithm>

#include "base/endings.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "collect/locate/folders.hpp"
#include "collect/locate/locators.hpp"
#include "collect/locate/project.hpp"
#include "collect/locate/pyinstaller.hpp"
#include "collect/locate/scripts.hpp"
#include "collect/locate/walk.hpp"

namespace cudoctor {
namespace {

/// python3.11 and pythonw.exe are interpreters; python311.dll and python_demo are not.
bool names_interpreter(const std::string& file_name) {
    const std::string name = lower(file_name);
    return name.starts_with("python") &&
           trim(before(name.substr(6), ".exe"), "0123456789.dmtw").empty();
}

/// cmd turns the end of "D:\my env\" into a quotation mark.
std::string path_of_target(const Host& host, const std::string& target) {
    return host.absolute(host.is_windows() ? trim(target, "\"") : target);
}

ChosenPython chosen_for(const FoundEnvironment& found, ChoiceReason reason, std::string source) {
    return {found.interpreter,
            {.reason = reason, .source = std::move(source), .project = found.project},
            true};
}

/// A variable alone does not count, if PATH leads to another Python: that one would run.
std::string activating_variable(const Host& host, ChosenPython& chosen) {
    const Paths paths = host.paths();
    for (const std::string variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        for (const auto& prefix : live_folders(host, {under_variable(host, variable)})) {
            if (chosen.executable.empty()) {
                chosen.executable = interpreter_in(host, prefix);
            }
            if (!chosen.executable.empty() &&
                paths.same(host.real_path(prefix_of_interpreter(host, chosen.executable)),
                           host.real_path(prefix))) {
                return variable;
            }
        }
    }
    return {};
}

ChosenPython default_python(Collector& collector, bool by_folder) {
    const Host& host = collector.host();
    const Paths paths = host.paths();
    const std::string& folder = host.facts().current_folder;
    ChosenPython chosen = python_on_path(collector);
    chosen.choice.source = activating_variable(host, chosen);
    chosen.choice.reason =
        chosen.choice.source.empty() ? ChoiceReason::OnPath : ChoiceReason::Activated;
    const auto own = by_folder ? environment_of_folder(host, folder) : std::nullopt;
    if (own && !chosen.executable.empty() &&
        paths.same(host.real_path(own->prefix),
                   host.real_path(prefix_of_interpreter(host, chosen.executable)))) {
        chosen.choice.project = own->project;
        return chosen;
    }
    // conda activates its base in every terminal, so that is not the user's choice.
    const bool is_base = chosen.choice.source == "CONDA_PREFIX" &&
                         (host.variable_text("CONDA_DEFAULT_ENV") == "base" ||
                          host.is_folder(under_variable(host, "CONDA_PREFIX", "condabin")));
    if (own && (chosen.choice.source.empty() || is_base)) {
        return chosen_for(*own, ChoiceReason::CurrentFolder, folder);
    }
    if (chosen.executable.empty()) {
        if (const FoundEnvironments registered = list_registered(host); !registered.empty()) {
            chosen.executable = registered.front().interpreter;
            chosen.choice.reason = ChoiceReason::Registered;
        }
    }
    return chosen;
}

Result<ChosenPython> python_under(const Host& host, const std::string& folder) {
    constexpr int depth = 3;
    constexpr std::size_t shown_limit = 8;
    FoundEnvironments all = walk_for_environments(host, {{folder, depth}}).environments;
    FoundEnvironments useful = all;
    std::erase_if(useful,
                  [&](const FoundEnvironment& found) { return !has_framework(host, found); });
    Strings prefixes;
    for (const auto& found : useful.empty() ? all : useful) {
        add_once(prefixes, found.prefix);
    }
    if (prefixes.size() == 1) {
        return chosen_for(useful.empty() ? all.front() : useful.front(), ChoiceReason::Project,
                          folder);
    }
    prefixes.resize(std::min(prefixes.size(), shown_limit));
    return prefixes.empty()
               ? Message("target.no-interpreter").with("path", folder)
               : Message("target.several").with("path", folder).with("environments", prefixes);
}

Result<ChosenPython> python_of_folder(const Host& host, const std::string& folder) {
    if (const auto itself = identify(host, folder)) {
        return chosen_for(*itself, ChoiceReason::Named, "");
    }
    if (host.is_file(host.paths().join(folder, "pyvenv.cfg"))) {
        return Message("target.broken-venv").with("path", folder);
    }
    // What lies under the folder is nearer than the project around it.
    const auto own = environment_of_folder(host, folder);
    if (!own || !host.paths().is_within(own->project, folder)) {
        if (auto under = python_under(host, folder); under || !own) {
            return under;
        }
    }
    return chosen_for(*own, ChoiceReason::Project, folder);
}

Result<ChosenPython> python_of_kernel(const Host& host, const Kernel& kernel) {
    if (kernel.interpreter.empty() && read_json_file(host, kernel.file).children.empty()) {
        return unreadable(kernel.file, FileError::Malformed);
    }
    if (kernel.interpreter.empty()) {
        return Message("target.launcher").with("path", kernel.file);
    }
    if (!is_live_file(host, kernel.interpreter)) {
        return Message("target.kernel-gone")
            .with("path", kernel.file)
            .with("python", kernel.interpreter);
    }
    return ChosenPython{kernel.interpreter,
                        {.reason = ChoiceReason::Kernel, .source = kernel.file}};
}

Result<ChosenPython> python_of_script(Collector& collector, const std::string& path) {
    const Host& host = collector.host();
    const bool is_notebook = lower(path).ends_with(".ipynb");
    // Every environment calls its own kernel python3.
    const std::string name =
        is_notebook ? read_json_file(host, path)["metadata"]["kernelspec"].text("name") : "";
    if (const auto kernel = find_kernel(host, name == "python3" ? "" : name)) {
        return python_of_kernel(host, *kernel);
    }
    if (const Launch launch = read_launch(host, path); !launch.interpreter.empty()) {
        return ChosenPython{
            launch.interpreter, {.reason = ChoiceReason::Script, .source = path}, launch.activates};
    }
    if (const auto own = environment_of_folder(host, host.paths().parent(path))) {
        return chosen_for(*own, ChoiceReason::Script, path);
    }
    if (is_notebook || has_ending(path, {".py", ".pyw"})) {
        return default_python(collector, true);
    }
    return Message("target.launcher").with("path", path);
}

Result<ChosenPython> python_of_commands(Collector& collector, const Strings& candidates) {
    if (!lower(collector.paths().name(candidates.front())).starts_with("python")) {
        return Message("target.not-python").with("path", candidates.front());
    }
    const std::string interpreter = first_real_python(collector, candidates).executable;
    if (interpreter.empty()) {
        return Message("target.launcher").with("path", candidates.front());
    }
    return ChosenPython{interpreter};
}

Result<ChosenPython> python_of_name(Collector& collector, const std::string& name) {
    const Host& host = collector.host();
    const Strings commands = find_all_on_path(host, name);
    if (commands.empty() || !names_interpreter(name)) {
        if (const auto conda = find_conda_environment(host, name)) {
            return chosen_for(*conda, ChoiceReason::CondaName, "");
        }
        if (const auto kernel = find_kernel(host, name)) {
            return python_of_kernel(host, *kernel);
        }
    }
    if (commands.empty()) {
        return Message("target.unknown-name").with("path", host.absolute(name)).with("name", name);
    }
    return python_of_commands(collector, commands);
}

/// The Python of a pack or an application is started only by its launcher, so the libraries that
/// the launcher puts on the search path count. Returns such a launcher, or "".
std::string launcher_with_libraries(const Host& host, const ChosenPython& chosen) {
    constexpr std::size_t script_limit = 30;
    const Paths paths = host.paths();
    const std::string prefix = prefix_of_interpreter(host, chosen.executable);
    const std::string folder =
        chosen.choice.project.empty() ? paths.parent(prefix) : chosen.choice.project;
    const bool is_portable = !host.is_file(paths.join(prefix, "pyvenv.cfg")) &&
                             !host.is_folder(paths.join(prefix, "conda-meta"));
    if (!is_portable && !application_in(host, folder)) {
        return {};
    }
    Strings scripts = host.entries(folder, "", host.is_windows() ? ".bat" : ".sh");
    scripts.resize(std::min(scripts.size(), script_limit));
    const std::string* const found = find_first(scripts, [&](const std::string& script) {
        const Launch launch = read_launch(host, script);
        return !launch.interpreter.empty() &&
               paths.same(prefix_of_interpreter(host, launch.interpreter), prefix) &&
               std::ranges::count(launch.variables, host.is_windows() ? "PATH" : "LD_LIBRARY_PATH",
                                  &NamedValues::value_type::first) > 0;
    });
    return found != nullptr ? *found : "";
}

Result<ChosenPython> named_python(Collector& collector, const std::string& target) {
    const Host& host = collector.host();
    const std::string path = path_of_target(host, target);
    const bool is_name = host.paths().name(target) == target;
    if (host.is_folder(path)) {
        // A project's folder often has the name of its conda environment.
        auto found = python_of_folder(host, path);
        const auto conda = !found && is_name ? find_conda_environment(host, target) : std::nullopt;
        return conda ? chosen_for(*conda, ChoiceReason::CondaName, "") : found;
    }
    if (!host.is_file(path)) {
        return is_name ? python_of_name(collector, target)
                       : Message("target.missing").with("path", path);
    }
    if (names_interpreter(host.paths().name(path))) {
        return python_of_commands(collector, {path});
    }
    if (is_frozen_python(host, path)) {
        if (frozen_contents(host, path).empty()) {
            return Message("target.one-file").with("path", path);
        }
        return ChosenPython{path};
    }
    return python_of_script(collector, path);
}

} // namespace

bool is_native_target(const Host& host, const std::string& target) {
    const std::string path = host.absolute(target);
    return !target.empty() && host.is_file(path) && !names_interpreter(host.paths().name(path)) &&
           !starts_python(host, path) && !is_frozen_python(host, path);
}

Result<ChosenPython> choose_python(Collector& collector, const std::string& target,
                                   bool by_folder) {
    auto chosen =
        target.empty() ? default_python(collector, by_folder) : named_python(collector, target);
    if (!chosen) {
        return chosen;
    }
    PythonChoice& choice = chosen->choice;
    choice.named_by_user = !target.empty();
    if (chosen->activates && choice.reason != ChoiceReason::Script) {
        if (std::string launcher = launcher_with_libraries(collector.host(), *chosen);
            !launcher.empty()) {
            choice.reason = ChoiceReason::Script;
            choice.source = std::move(launcher);
        }
    }
    return chosen;
}

NamedValues variables_of_launch(const Host& host, const PythonChoice& choice) {
    if (choice.reason == ChoiceReason::Kernel) {
        return read_kernel(host, choice.source).variables;
    }
    return choice.reason == ChoiceReason::Script ? read_launch(host, choice.source).variables
                                                 : NamedValues();
}

} // namespace cudoctor
