#include "collect/python/activation/activation.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/machine/system.hpp"
#include "collect/python/activation/script_state.hpp"
#include "formats/json_limits.hpp"

namespace cudoctor {
namespace {

struct Dialect {
    Shell shell;
    const char* venv_script;
    const char* conda_ending;
    void (*read)(ScriptState&, const std::string&, Truth);
};

constexpr std::array<Dialect, 4> dialects{
    {{Shell::Bash, "activate", ".sh", read_posix_script},
     {Shell::Fish, "activate.fish", ".fish", read_fish_script},
     {Shell::Cmd, "activate.bat", ".bat", read_batch_script},
     {Shell::PowerShell, "activate.ps1", ".ps1", read_powershell_script}}};

class Activator {
public:
    Activator(Collector& collector, const std::string& prefix, const Dialect& dialect)
        : collector_(&collector), paths_(collector.paths()), prefix_(prefix), dialect_(&dialect),
          commands_(paths_.join(prefix, collector.host().is_windows() ? "Scripts" : "bin")),
          state_(collector) {}

    ActivatedEnvironment run(bool is_conda) {
        is_conda ? activate_conda() : activate_venv();
        if (counted_.empty()) {
            return {collector_->host().facts().environment};
        }
        return {state_.environment(), {.counted = counted_, .unclear = state_.unclear_settings()}};
    }

private:
    /// Returns the variables that affect the diagnosis, without what every activation changes.
    NamedValues significant_variables() const {
        NamedValues variables = state_.environment();
        std::erase_if(variables, [](const auto& variable) {
            return !bears_on_diagnosis(variable.first) || variable.first.starts_with("VIRTUAL_ENV");
        });
        for (auto& [name, value] : variables) {
            if (lower(name) == "path") {
                Strings keys;
                for (const auto& folder : paths_.split_list(value)) {
                    if (!paths_.same(folder, commands_) &&
                        !paths_.same(paths_.parent(folder), state_.text("VIRTUAL_ENV"))) {
                        keys.push_back(paths_.key(folder));
                    }
                }
                value = paths_.join_list(keys);
            }
        }
        return variables;
    }

    void count_if_significant(const std::string& file, const std::function<void()>& apply) {
        const NamedValues variables = significant_variables();
        const std::size_t unclear = state_.unclear_settings().size();
        apply();
        if (significant_variables() != variables || state_.unclear_settings().size() != unclear) {
            counted_.push_back(file);
        }
    }

    void activate_venv() {
        // The scripts of venv, virtualenv and uv find their folder in too many ways to simulate.
        for (const char* name : {"VIRTUAL_ENV", "$virtual_env", "$venvdir", "$base_dir"}) {
            state_.assume(name, prefix_);
        }
        state_.assume("$venvexecdir", commands_);
        for (const auto& script : collector_->host().entries(commands_, dialect_->venv_script)) {
            if (lower(paths_.name(script)) == dialect_->venv_script) {
                count_if_significant(script, [&] {
                    state_.unset("PYTHONHOME", Truth::Yes);
                    dialect_->read(state_, script, Truth::Yes);
                });
            }
        }
    }

    /// A package's file is a JSON object of variables. conda-meta/state has them under "env_vars".
    void apply_conda_variables(const std::string& file) {
        const std::string text = collector_->text(file);
        const auto json = is_past_json_limits(text) ? nlohmann::json()
                                                    : nlohmann::json::parse(text, nullptr, false);
        if (!json.is_object()) {
            collector_->note(file, text.empty() ? FileError::Missing : FileError::Malformed);
            return;
        }
        const auto& variables = json.contains("env_vars") ? json["env_vars"] : json;
        count_if_significant(file, [&] {
            for (const auto& item : variables.items()) {
                // `conda env config vars unset` leaves this value behind.
                if (item.value().is_string() && item.value() != "***unset***") {
                    state_.export_variable(item.key(), item.value().get<std::string>(), Truth::Yes);
                }
            }
        });
    }

    void activate_conda() {
        const Host& host = collector_->host();
        state_.export_variable("CONDA_PREFIX", prefix_, Truth::Yes);
        state_.export_variable("CONDA_DEFAULT_ENV", paths_.name(prefix_), Truth::Yes);
        Strings path =
            host.is_windows()
                ? folders_to_activate(host, {.kind = PythonKind::Conda, .base_prefix = prefix_})
                : Strings{commands_};
        append(path, paths_.split_list(state_.text("PATH")));
        state_.export_variable("PATH", paths_.join_list(path), Truth::Yes);
        for (const auto& file : host.entries(paths_.join(prefix_, "etc/conda/env_vars.d"))) {
            apply_conda_variables(file);
        }
        apply_conda_variables(paths_.join(prefix_, "conda-meta/state"));
        for (const auto& script : host.entries(paths_.join(prefix_, "etc/conda/activate.d"), "",
                                               dialect_->conda_ending)) {
            count_if_significant(script, [&] { dialect_->read(state_, script, Truth::Yes); });
        }
    }

    Collector* collector_;
    Paths paths_;
    std::string prefix_;
    const Dialect* dialect_;
    std::string commands_; ///< This folder holds the environment's programs and scripts.
    ScriptState state_;
    Strings counted_;
};

} // namespace

ActivatedEnvironment read_activation(Collector& collector, const std::string& prefix,
                                     std::optional<Shell> shell) {
    const Host& host = collector.host();
    const Paths paths = host.paths();
    const bool is_conda = !host.is_file(paths.join(prefix, "pyvenv.cfg"));
    const std::string active = host.variable_text(is_conda ? "CONDA_PREFIX" : "VIRTUAL_ENV");
    ActivatedEnvironment result{host.facts().environment};
    if ((is_conda && !host.is_folder(paths.join(prefix, "conda-meta"))) ||
        (!active.empty() &&
         paths.same(host.real_path(host.absolute(active)), host.real_path(prefix)))) {
        return result;
    }
    Strings others;
    for (const auto& dialect : dialects) {
        if (dialect.shell == (host.is_windows() ? Shell::Fish : Shell::Cmd)) {
            continue;
        }
        ActivatedEnvironment activated = Activator(collector, prefix, dialect).run(is_conda);
        if (dialect.shell == (shell == Shell::Zsh ? Shell::Bash : shell)) {
            result = std::move(activated);
            continue;
        }
        for (const auto& script : activated.activation.counted) {
            add_once(others, script);
        }
    }
    // Packages ship the same script for several shells, so the others matter only if none counted.
    if (result.activation.counted.empty()) {
        result.activation.not_counted = std::move(others);
    }
    return result;
}

} // namespace cudoctor
