#include "cli/options.hpp"

#include <array>
#include <utility>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

constexpr std::int64_t longest_time_limit = 3600;

std::optional<Language> language_of(std::string_view tag) {
    const Strings parts = split_words(lower(tag), "_-.");
    return parts.empty() ? std::nullopt : parse_enum<Language>(parts.front());
}

/// The options' values as they were typed. We judge them, so that the errors are in the catalogue.
struct Typed {
    std::optional<std::string> language;
    std::optional<std::string> shell;
    std::optional<std::string> time_limit;
    std::optional<std::string> deep_time_limit;
    std::optional<std::string> stall_limit;
    std::optional<std::string> cuda;
    std::optional<std::string> target;
    std::optional<Strings> user_command;
};

std::optional<Message> take_seconds(std::string_view option,
                                    const std::optional<std::string>& typed,
                                    std::chrono::seconds& limit) {
    if (typed) {
        const std::int64_t seconds = parse_integer(*typed).value_or(0);
        if (seconds < 1 || seconds > longest_time_limit) {
            return bad_value(option, *typed, "1..3600");
        }
        limit = std::chrono::seconds(seconds);
    }
    return std::nullopt;
}

std::optional<Message> take_repair_values(const Typed& typed, RepairFlags& flags) {
    flags.cuda = Version::parse(typed.cuda.value_or("")).first(2);
    if (typed.cuda && (!flags.cuda.known() || Version::parse(*typed.cuda).text() != *typed.cuda)) {
        return bad_value("--cuda", *typed.cuda, "11, 11.8, 12, ...");
    }
    const std::string scheme = lower(before(flags.mirror, "://"));
    if (!flags.mirror.empty() &&
        (!has_text(flags.mirror, "://") || !contains(Strings{"http", "https", "file"}, scheme))) {
        return bad_value("--mirror", flags.mirror, "https://..., http://..., file://...");
    }
    if (flags.into && flags.into->empty()) {
        return bad_value("--into", "", "DIR");
    }
    return take_seconds("--download-timeout", typed.stall_limit, flags.stall_limit);
}

std::optional<Message> take_values(const Typed& typed, Options& options) {
    if (typed.language) {
        if (!language_of(*typed.language)) {
            return bad_value("--lang", *typed.language, "en, zh");
        }
        options.language = language_of(*typed.language).value_or(options.language);
    }
    if (typed.shell) {
        options.shell = parse_enum<Shell>(lower(*typed.shell));
        if (!options.shell) {
            return bad_value("--shell", *typed.shell, "cmd, powershell, bash, zsh, fish");
        }
    }
    if (auto error = take_repair_values(typed, options.repair)) {
        return error;
    }
    auto error =
        take_seconds("--driver-timeout", typed.time_limit, options.survey.driver_time_limit);
    return error ? error
                 : take_seconds("--deep-timeout", typed.deep_time_limit,
                                options.deep_options.time_limit);
}

/// Leaves the command's own arguments in `words`.
std::optional<Message> take_command(Strings& words, Options& options) {
    const auto separator = std::ranges::find(words, "--");
    const auto flag = std::find_if(words.begin(), separator, [](const std::string& word) {
        return word.starts_with('-') && word != "-";
    });
    if (flag != separator) {
        return Message("usage.unknown-option").with("option", *flag);
    }
    std::erase(words, "--");
    if (!words.empty() && words.front() == "help") {
        options.help = true;
        std::erase(words, "help");
    }
    if (!words.empty() && words.back() == "/?") {
        options.help = true;
        std::erase(words, "/?");
    }
    if (words.empty()) {
        return std::nullopt;
    }
    const std::string first = words.front();
    if (const auto command = parse_enum<CommandName>(first)) {
        options.command = *command;
        words.erase(words.begin());
    } else if (!first.starts_with("python") && first.find_first_of("/\\.") == std::string::npos) {
        // A bare word is a command, so that a later one never changes what a script's line means.
        return Message("usage.unknown-command").with("word", first);
    }
    return std::nullopt;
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

/// Takes what follows "explain --" or "use --" out of the arguments: its options are not ours.
std::optional<Strings> take_user_command(Strings& arguments) {
    const auto separator = std::ranges::find(arguments, "--");
    if (separator == arguments.end() ||
        std::none_of(arguments.begin(), separator,
                     [](const std::string& word) { return word == "explain" || word == "use"; })) {
        return std::nullopt;
    }
    Strings command(separator + 1, arguments.end());
    arguments.erase(separator, arguments.end());
    return command;
}

std::optional<Message> take_arguments(Strings words, const Typed& typed, Options& options) {
    using enum CommandName;
    const bool which = options.command == Which;
    if (options.command == CommandName::Check &&
        (words.size() > 1 || (!words.empty() && has_text(words.front(), "*"))) &&
        std::ranges::all_of(words, names_report)) {
        options.reports = std::exchange(words, {});
    }
    if (contains(std::array{Inspect, Plan, Install, Compare}, options.command)) {
        options.items = std::exchange(words, {});
    }
    if (words.size() > 1) {
        return Message("usage.many-arguments")
            .with("command", name_of(options.command))
            .with("arguments", words);
    }
    if (typed.user_command &&
        (typed.user_command->empty() || words.empty() == (options.command == Use))) {
        return options.command == Use ? Message("use.usage") : Message("usage.log-or-command");
    }
    options.user_command = typed.user_command.value_or(Strings());
    if (contains(std::array{Explain, Use, Undo, New, Completions}, options.command) &&
        !words.empty()) {
        options.topic = std::exchange(words, {}).front();
    }
    if (which && (words.empty() || words.front().empty() ||
                  words.front().find_first_of("/\\") != std::string::npos)) {
        return Message("usage.no-library");
    }
    std::optional<std::string> target = typed.target;
    if (!words.empty()) {
        (which ? options.survey.library : target.emplace()) = words.front();
    }
    if (target && target->empty()) {
        return Message("usage.empty-target");
    }
    options.survey.target = target.value_or("");
    if (contains(std::array{Repair, Install, Use}, options.command) &&
        names_report(options.survey.target)) {
        return Message("report.needs-machine").with("what", name_of(options.command));
    }
    options.survey.libraries_only = which || options.command == Deps;
    return std::nullopt;
}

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

} // namespace

Message bad_value(std::string_view option, const std::string& value, std::string_view allowed) {
    return Message("usage.bad-value")
        .with("option", option)
        .with("value", value)
        .with("allowed", allowed);
}

bool names_report(const std::string& target) { return lower(target).ends_with(".json"); }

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

Options parse_options(Strings arguments, const std::string& locale) {
    Options options{.arguments = arguments,
                    .language = language_of(locale).value_or(Language::English)};
    Typed typed{.user_command = take_user_command(arguments)};
    CLI::App app;
    declare_options(app, typed, options);
    try {
        app.parse(Strings(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError&) {
        options.json = contains(arguments, "--json");
        options.error = Message("usage.malformed").with("arguments", join(arguments, " "));
        return options;
    }
    Strings words = app.remaining();
    options.error = take_values(typed, options);
    if (!options.error) {
        options.error = take_command(words, options);
    }
    if (!options.error && !options.help) {
        options.error = find_foreign_option(typed, options);
    }
    if (!options.error && !options.help) {
        options.error = take_arguments(words, typed, options);
    }
    return options;
}

} // namespace cudoctor
