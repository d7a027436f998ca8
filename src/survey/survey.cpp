#include "survey/survey.hpp"

#include <algorithm>

#include "survey/compilers.hpp"
#include "survey/driver.hpp"
#include "survey/frameworks.hpp"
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
    if (!options.library.empty() &&
        std::ranges::none_of(snapshot.frameworks, [&](const Framework& framework) {
            return framework.library(options.library, surveyor.paths()) != nullptr;
        })) {
        snapshot.frameworks = {survey_ctypes_load(surveyor, python, options.library)};
    }
    return std::nullopt;
}

} // namespace

Result<Snapshot, Message> survey(const Host& host, const SurveyOptions& options) {
    const std::string path = host.absolute(options.target);
    const Strings silent = find_silent_entries(host);
    const bool native = !options.target.empty() && host.is_file(path) &&
                        !names_interpreter(host.paths().name(path));
    Surveyor surveyor(host, native || options.libraries_only);
    for (const auto& folder : silent) {
        surveyor.note(folder, FileError::NoAnswer);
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

} // namespace cudoctor
