#include "cli/option_table.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

void declare_options(CLI::App& app, Typed& typed, Options& options) {
    app.set_help_flag();
    app.allow_extras();
    app.allow_windows_style_options(false);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.add_flag("--json", options.json);
    app.add_flag("-v,--verbose", options.verbose);
    app.add_flag("-h,--help", options.help);
    app.add_flag("--version", options.version);
    app.add_flag("--missing", options.only_missing);
    app.add_flag("--deep", options.deep);
    app.add_flag("--no-redact", options.unredacted);
    app.add_option("-o,--output", options.output);
    app.add_flag("--pip-cache", options.pip_cache);
    app.add_flag("--no-avx", options.machine.no_avx);
    app.add_option("--os", options.machine.os);
    app.add_option("--gpu", options.machine.gpu);
    app.add_option("--gpu-cc", options.machine.capability);
    app.add_option("--driver", options.machine.driver);
    app.add_option("--python-version", options.machine.python);
    app.add_option("--glibc", options.machine.glibc);
    app.add_option("--format", options.format);
    app.add_option("--data", options.data_folder);
    app.add_flag("-y,--yes", options.repair.yes);
    app.add_flag("--dry-run", options.repair.dry_run);
    app.add_flag("--pip", options.repair.through_pip);
    app.add_flag("--save", options.repair.save);
    app.add_flag("--list", options.repair.list);
    app.add_flag("--force", options.repair.force);
    app.add_flag("--prune", options.repair.prune);
    app.add_option("--into", options.repair.into);
    app.add_option("--mirror", options.repair.mirror);
    app.add_option("--sdk", options.deploy.sdk);
    app.add_option("--model", options.deploy.model);
    app.add_option("--precision", options.deploy.precision);
    app.add_option("--atol", options.deploy.atol);
    app.add_option("--rtol", options.deploy.rtol);
    app.add_option("--dtype", options.deploy.dtype);
    app.add_option("--on", options.sites)->take_all();
    app.add_option("--from", options.deploy.folders)->take_all()->allow_extra_args(false);
    app.add_option("--add", options.deploy.additions)->take_all()->allow_extra_args(false);
    app.add_option("--cuda", typed.cuda);
    app.add_option("--download-timeout", typed.stall_limit);
    app.add_option("--deep-timeout", typed.deep_time_limit);
    app.add_option("--for", typed.target);
    app.add_option("--lang", typed.language);
    app.add_option("--shell", typed.shell);
    app.add_option("--driver-timeout", typed.time_limit);
}

/// An option that only some commands take.
struct OwnedOption {
    std::string_view name;
    bool given = false;
    std::vector<CommandName> commands;
};

std::vector<OwnedOption> owned_options(const Typed& typed, const Options& options) {
    using enum CommandName;
    const std::vector<CommandName> changing{Repair, Install, Use, Undo, New, Bundle};
    const std::vector<CommandName> describing{Inspect, Plan};
    const RepairFlags& repair = options.repair;
    const DeployFlags& deploy = options.deploy;
    const MachineFlags& machine = options.machine;
    return {{"--for", typed.target.has_value(), {Which, Explain, Inspect, Plan, Install, Use}},
            {"--yes", repair.yes, changing},
            {"--dry-run", repair.dry_run, changing},
            {"--on", !options.sites.empty(), {Check}},
            {"--sdk", !deploy.sdk.empty(), {New}},
            {"--model", !deploy.model.empty(), {New}},
            {"--from", !deploy.folders.empty(), {Bundle}},
            {"--add", !deploy.additions.empty(), {Bundle}},
            {"--precision", deploy.precision.has_value(), {Compare}},
            {"--atol", deploy.atol.has_value(), {Compare}},
            {"--rtol", deploy.rtol.has_value(), {Compare}},
            {"--dtype", deploy.dtype.has_value(), {Compare}},
            {"--into", repair.into.has_value(), {Install}},
            {"--cuda", typed.cuda.has_value(), {Install, Bundle}},
            {"--pip", repair.through_pip, {Install}},
            {"--mirror", !repair.mirror.empty(), {Repair, Install}},
            {"--download-timeout", typed.stall_limit.has_value(), {Repair, Install}},
            {"--save", repair.save, {Use}},
            {"--list", repair.list, {Undo}},
            {"--prune", repair.prune, {Undo}},
            {"--force", repair.force, {Undo, Bundle}},
            {"--pip-cache", options.pip_cache, {Inspect}},
            {"--format", options.format.has_value(), {Plan}},
            {"--os", machine.os.has_value(), describing},
            {"--gpu", machine.gpu.has_value(), describing},
            {"--gpu-cc", machine.capability.has_value(), describing},
            {"--driver", machine.driver.has_value(), describing},
            {"--python-version", machine.python.has_value(), describing},
            {"--glibc", machine.glibc.has_value(), describing},
            {"--no-avx", machine.no_avx, describing},
            {"--missing", options.only_missing, {Deps}},
            {"--deep", options.deep, {Check, Report}},
            {"--output", !options.output.empty(), {Report, Bundle}},
            {"--no-redact", options.unredacted, {Report}}};
}

/// An unset variable in a script leaves an empty value, or lets the option take the next option.
std::optional<Message> find_value_error(const CLI::App& app) {
    for (const CLI::Option* option : app.get_options()) {
        const std::string name = "--" + option->get_lnames().front();
        for (const auto& value : option->get_expected_min() > 0 ? option->results() : Strings()) {
            if (value.empty() ||
                (value.starts_with('-') && value.size() > 1 &&
                 app.get_option_no_throw(std::string(before(value, "="))) != nullptr)) {
                return Message("usage.no-value").with("option", name);
            }
            if (starts_with_tilde(value)) {
                return Message("usage.tilde").with("path", value);
            }
        }
    }
    return std::nullopt;
}

} // namespace

bool starts_with_tilde(std::string_view path) {
    return path == "~" || path.starts_with("~/") || path.starts_with("~\\");
}

std::optional<Strings> take_options(const Strings& arguments, Typed& typed, Options& options) {
    CLI::App app;
    declare_options(app, typed, options);
    try {
        app.parse(Strings(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError&) {
        return std::nullopt;
    }
    typed.value_error = find_value_error(app);
    return app.remaining();
}

std::optional<Message> find_foreign_option(const Typed& typed, const Options& options) {
    for (const auto& [option, given, commands] : owned_options(typed, options)) {
        if (given && !contains(commands, options.command)) {
            return Message("usage.foreign-option")
                .with("command", name_of(options.command))
                .with("option", option);
        }
    }
    return std::nullopt;
}

Strings options_of(CommandName command) {
    CLI::App app;
    Typed typed;
    Options options;
    declare_options(app, typed, options);
    Strings names;
    for (const CLI::Option* option : app.get_options()) {
        names.push_back("--" + option->get_lnames().front());
    }
    for (const auto& owned : owned_options(typed, options)) {
        if (!contains(owned.commands, command)) {
            std::erase(names, owned.name);
        }
    }
    std::ranges::sort(names);
    return names;
}

} // namespace cudoctor
