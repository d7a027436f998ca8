#include "collect/snapshot.hpp"

#include <algorithm>

#include "collect/imports/frameworks.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/locate/choice.hpp"
#include "collect/locate/locators.hpp"
#include "collect/locate/pyinstaller.hpp"
#include "collect/machine/compilers.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "collect/machine/inventory.hpp"
#include "collect/machine/system.hpp"
#include "collect/machine/toolkits.hpp"
#include "collect/packages/survey.hpp"
#include "collect/program/native.hpp"
#include "collect/python/activation/activation.hpp"
#include "collect/python/framework_remains.hpp"
#include "collect/python/python.hpp"
#include "collect/state.hpp"

namespace cudoctor {
namespace {

Result<void> add_native(Collector& collector, const std::string& path,
                        const CollectOptions& options, Snapshot& snapshot) {
    auto native = collect_native(collector, path, options);
    if (!native) {
        return native.error();
    }
    snapshot.consumers.push_back(std::move(*native));
    return {};
}

/// The survey of the packages goes on while the rest of the snapshot is collected.
struct PendingSurvey {
    std::optional<PackageSurvey> survey;
    FrameworkRuns frameworks;
};

Result<void> add_python(Collector& collector, const CollectOptions& options,
                        const ChosenPython& chosen, Snapshot& snapshot, PendingSurvey& pending) {
    snapshot.python_choice = chosen.choice;
    if (chosen.choice.named_by_user) { // The Store's placeholder still deserves a warning.
        const PythonChoice on_path = python_on_path(collector).choice;
        snapshot.python_choice.store_alias = on_path.store_alias;
        snapshot.python_choice.behind_alias = on_path.behind_alias;
        snapshot.python_choice.launcher = on_path.launcher;
    }
    if (chosen.executable.empty()) {
        // Without a Python, cudoctor itself serves as the program that asks for the library.
        return options.library.empty()
                   ? Result<void>()
                   : add_native(collector, collector.host().facts().own_program, options, snapshot);
    }
    Python& python = snapshot.python.emplace(collect_python(collector, chosen.executable));
    // From 3.8, conda's Python registers that folder by itself.
    if (python.version.known() && python.version < Version{3, 8} &&
        !folders_to_activate(collector.host(), python).empty()) {
        python.ssl_folder = collector.paths().join(python.base_prefix, "Library/bin");
    }
    if (options.without_preloads) {
        python.hook.preloads.clear();
    }
    if (!options.libraries_only && python.kind != PythonKind::Frozen) {
        pending.survey.emplace(collector.host(), python, options.modules);
    }
    pending.frameworks = run_frameworks(collector, python);
    snapshot.consumers = pending.frameworks.consumers;
    python.remains = find_framework_remains(collector, python, snapshot.consumers);
    if (!options.library.empty() &&
        std::ranges::none_of(snapshot.consumers, [&](const Consumer& consumer) {
            return consumer.library(options.library, collector.paths()) != nullptr;
        })) {
        snapshot.consumers = {collect_ctypes_load(collector, python, options.library)};
    }
    return {};
}

/// Returns the variables that the chosen Python starts with. `shell` activates its environment.
ActivatedEnvironment launch_environment(Collector& collector, const std::string& prefix,
                                        const PythonChoice& choice, std::optional<Shell> shell) {
    const Host& host = collector.host();
    ActivatedEnvironment launched = read_activation(collector, prefix, shell);
    // A launcher extends the search paths that the activation has set.
    const auto activated = host_with_variables(host, launched.variables);
    for (const auto& [name, value] : variables_of_launch(*activated, choice)) {
        launched.variables =
            host_with_variables(host, launched.variables)->environment_with(name, value);
    }
    return launched;
}

/// A native target has no `chosen` Python.
Result<Snapshot> collect_in(const Host& host, const CollectOptions& options,
                            const std::optional<ChosenPython>& chosen,
                            const std::vector<UnreadableFile>& unreadable) {
    const std::string path = host.absolute(options.target);
    const Strings silent = find_silent_entries(host);
    Collector collector(host, !chosen || options.libraries_only);
    for (const auto& folder : silent) {
        collector.note(folder, FileError::NoAnswer);
    }
    for (const auto& file : unreadable) {
        collector.note(file.path, file.reason);
    }
    Snapshot snapshot{{collect_system(host)}};
    PendingSurvey pending;
    if (const auto done = chosen ? add_python(collector, options, *chosen, snapshot, pending)
                                 : add_native(collector, path, options, snapshot);
        !done) {
        return done.error();
    }
    if (!options.libraries_only && options.asks_driver) {
        options.driver_answers->fill(collector, options.driver_time_limit, snapshot);
    }
    snapshot.toolkits = collect_toolkits(collector, snapshot);
    snapshot.libraries = collect_libraries(collector, snapshot);
    snapshot.compilers = collect_compilers(collector, snapshot);
    if (pending.survey && snapshot.python) {
        snapshot.extensions =
            pending.survey->finish(collector, pending.frameworks, *snapshot.python);
    }
    snapshot.unreadable = collector.unreadable();
    snapshot.unfinished_change = find_unfinished_change(host);
    return snapshot;
}

} // namespace

Result<Snapshot> collect(const Host& host, const CollectOptions& options) {
    find_silent_entries(host); // This comes first, since choosing the Python reads those folders.
    Collector collector(host, false);
    std::optional<ChosenPython> chosen;
    if (!is_native_target(host, options.target)) {
        auto found = choose_python(collector, options.target, options.activates);
        if (!found) {
            return found.error();
        }
        chosen = std::move(*found);
    }
    ActivatedEnvironment activated{host.facts().environment};
    const std::string executable = chosen ? chosen->executable : "";
    if (chosen && !executable.empty()) {
        const bool activates = options.activates && chosen->activates;
        activated = launch_environment(
            collector, prefix_of_interpreter(host, executable), chosen->choice,
            activates ? std::optional(options.shell.value_or(detect_shell(host))) : std::nullopt);
    }
    const auto launched = host_with_variables(host, std::move(activated.variables));
    const auto unpacked = !executable.empty() && is_frozen_python(host, executable)
                              ? host_with_frozen_modules(*launched, executable)
                              : nullptr;
    auto snapshot =
        collect_in(unpacked ? *unpacked : *launched, options, chosen, collector.unreadable());
    if (snapshot) {
        snapshot->activation = std::move(activated.activation);
        snapshot->system.shell = options.shell.value_or(snapshot->system.shell);
    }
    return snapshot;
}

std::unique_ptr<Host> host_as_collected(const Host& host, const Snapshot& snapshot) {
    Collector collector(host, false);
    if (!snapshot.python) {
        return host_with_variables(host, host.facts().environment);
    }
    const auto shell =
        snapshot.activation.counted.empty() ? std::nullopt : std::optional(snapshot.system.shell);
    return host_with_variables(
        host, launch_environment(collector, snapshot.python->prefix, snapshot.python_choice, shell)
                  .variables);
}

} // namespace cudoctor
