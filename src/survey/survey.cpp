#include "survey/survey.hpp"

#include <algorithm>

#include "survey/activation/activation.hpp"
#include "survey/compilers.hpp"
#include "survey/driver.hpp"
#include "survey/framework_remains.hpp"
#include "survey/frameworks.hpp"
#include "survey/host_with_variables.hpp"
#include "survey/inventory.hpp"
#include "survey/native.hpp"
#include "survey/python.hpp"
#include "survey/python_choice.hpp"
#include "survey/state.hpp"
#include "survey/system.hpp"
#include "survey/toolkits.hpp"

namespace cudoctor {
namespace {

/// python3.11 and pythonw.exe are interpreters; python311.dll and python_demo are not.
bool names_interpreter(const std::string& file_name) {
    const std::string name = lower(file_name);
    return name.starts_with("python") &&
           trim(before(name.substr(6), ".exe"), "0123456789.dmtw").empty();
}

std::optional<Message> add_native(Surveyor& surveyor, const std::string& path,
                                  const SurveyOptions& options, Snapshot& snapshot) {
    auto native = survey_native(surveyor, path, options);
    if (!native) {
        return native.error();
    }
    snapshot.frameworks.push_back(std::move(*native));
    return std::nullopt;
}

std::optional<Message> add_python(Surveyor& surveyor, const SurveyOptions& options,
                                  Snapshot& snapshot) {
    const auto chosen = choose_python(surveyor, options.target);
    if (!chosen) {
        return chosen.error();
    }
    snapshot.python_choice = chosen->choice;
    if (chosen->executable.empty()) {
        // With no Python, cudoctor itself is as good as any program to ask for a library.
        return options.library.empty()
                   ? std::nullopt
                   : add_native(surveyor, surveyor.host().facts().own_program, options, snapshot);
    }
    Python& python = snapshot.python.emplace(survey_python(surveyor, chosen->executable));
    if (options.without_preloads) {
        python.hook.preloads.clear();
    }
    snapshot.frameworks = survey_frameworks(surveyor, python);
    python.remains = find_framework_remains(surveyor, python, snapshot.frameworks);
    if (!options.library.empty() &&
        std::ranges::none_of(snapshot.frameworks, [&](const Framework& framework) {
            return framework.library(options.library, surveyor.paths()) != nullptr;
        })) {
        snapshot.frameworks = {survey_ctypes_load(surveyor, python, options.library)};
    }
    return std::nullopt;
}

bool is_native(const Host& host, const std::string& target) {
    const std::string path = host.absolute(target);
    return !target.empty() && host.is_file(path) && !names_interpreter(host.paths().name(path));
}

/// Naming a folder means the environment as it is activated. An interpreter is run as it is.
ActivatedEnvironment activate_target(Surveyor& surveyor, const SurveyOptions& options) {
    const Host& host = surveyor.host();
    const Paths paths = host.paths();
    const auto chosen =
        is_native(host, options.target) ? ChosenPython() : choose_python(surveyor, options.target);
    if (!chosen || chosen->executable.empty()) {
        return {host.facts().environment};
    }
    const std::string folder = paths.parent(chosen->executable);
    const bool in_subfolder = paths.name(folder) == (host.is_windows() ? "Scripts" : "bin");
    const bool activates = options.activates && !options.target.empty() &&
                           host.is_folder(host.absolute(options.target));
    return read_activation(surveyor, in_subfolder ? paths.parent(folder) : folder,
                           activates ? std::optional(options.shell.value_or(detect_shell(host)))
                                     : std::nullopt);
}

Result<Snapshot, Message> survey_in(const Host& host, const SurveyOptions& options,
                                    const std::vector<UnreadableFile>& unreadable) {
    const std::string path = host.absolute(options.target);
    const Strings silent = find_silent_entries(host);
    const bool native = is_native(host, options.target);
    Surveyor surveyor(host, native || options.libraries_only);
    for (const auto& folder : silent) {
        surveyor.note(folder, FileError::NoAnswer);
    }
    for (const auto& file : unreadable) {
        surveyor.note(file.path, file.reason);
    }
    Snapshot snapshot{.system = survey_system(host)};
    if (auto error = native ? add_native(surveyor, path, options, snapshot)
                            : add_python(surveyor, options, snapshot)) {
        return std::move(*error);
    }
    if (!options.libraries_only) {
        survey_driver(surveyor, options.driver_time_limit, snapshot);
    }
    snapshot.toolkits = survey_toolkits(surveyor, snapshot);
    snapshot.libraries = survey_libraries(surveyor, snapshot);
    snapshot.compilers = survey_compilers(surveyor, snapshot);
    snapshot.unreadable = surveyor.unreadable();
    snapshot.unfinished_change = find_unfinished_change(host);
    return snapshot;
}

} // namespace

Result<Snapshot, Message> survey(const Host& host, const SurveyOptions& options) {
    find_silent_entries(host); // The choice of the Python already looks into those folders.
    Surveyor surveyor(host, false);
    ActivatedEnvironment activated = activate_target(surveyor, options);
    auto snapshot = survey_in(*host_with_variables(host, std::move(activated.variables)), options,
                              surveyor.unreadable());
    if (snapshot) {
        snapshot->activation = std::move(activated.activation);
        snapshot->system.shell = options.shell.value_or(snapshot->system.shell);
    }
    return snapshot;
}

std::unique_ptr<Host> host_as_surveyed(const Host& host, const Snapshot& snapshot) {
    Surveyor surveyor(host, false);
    return host_with_variables(
        host,
        snapshot.python && !snapshot.activation.counted.empty()
            ? read_activation(surveyor, snapshot.python->prefix, snapshot.system.shell).variables
            : host.facts().environment);
}

} // namespace cudoctor
