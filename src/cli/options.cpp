#include "cli/options.hpp"

#include <array>
#include <utility>

#include "base/lists.hpp"
#include "cli/option_table.hpp"
#include "cli/typed_versions.hpp"

namespace cudoctor {
namespace {

constexpr std::int64_t longest_time_limit = 3600;

std::optional<Language> language_of(std::string_view tag) {
    const Strings parts = split_words(lower(tag), "_-.");
    return parts.empty() ? std::nullopt : parse_enum<Language>(parts.front());
}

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
    flags.cuda = parse_typed_cuda(typed.cuda.value_or(""));
    if (typed.cuda && !flags.cuda.known()) {
        return bad_value("--cuda", *typed.cuda, "11, 11.8, cu118, 12, ...");
    }
    const std::string scheme = lower(before(flags.mirror, "://"));
    if (!flags.mirror.empty() &&
        (!has_text(flags.mirror, "://") || !contains(Strings{"http", "https", "file"}, scheme))) {
        return bad_value("--mirror", flags.mirror, "https://..., http://..., file://...");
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
    if (typed.value_error) {
        return typed.value_error;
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
        take_seconds("--driver-timeout", typed.time_limit, options.collect.driver_time_limit);
    return error ? error
                 : take_seconds("--deep-timeout", typed.deep_time_limit,
                                options.deep_options.time_limit);
}

Message refuse_command(const std::string& word) {
    constexpr std::size_t typo_limit = 2;
    const auto distance = [&](std::string_view name) { return edit_distance(name, lower(word)); };
    const auto nearest = std::ranges::min(names_of(CommandName{}), {}, distance);
    return distance(nearest) <= std::min(typo_limit, word.size() / 3)
               ? Message("usage.mistyped-command").with("word", word).with("nearest", nearest)
               : Message("usage.unknown-command").with("word", word);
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
        return refuse_command(first);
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

bool names_many_reports(const Strings& words) {
    return (words.size() > 1 || (!words.empty() && has_text(words.front(), "*"))) &&
           std::ranges::all_of(words, names_report);
}

std::optional<Message> take_topic(const std::string& word, Options& options) {
    if (options.command == CommandName::New && starts_with_tilde(word)) {
        return Message("usage.tilde").with("path", word);
    }
    const Version cuda = options.command == CommandName::Use ? parse_typed_cuda(word) : Version();
    options.topic = cuda.known() ? cuda.text() : word;
    return std::nullopt;
}

std::optional<Message> take_arguments(Strings words, const Typed& typed, Options& options) {
    using enum CommandName;
    const bool which = options.command == Which;
    if (options.command == Check && names_many_reports(words)) {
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
        if (auto error = take_topic(std::exchange(words, {}).front(), options)) {
            return error;
        }
    }
    if (which && (words.empty() || words.front().empty() ||
                  words.front().find_first_of("/\\") != std::string::npos)) {
        return Message("usage.no-library");
    }
    std::optional<std::string> target = typed.target;
    if (!words.empty()) {
        (which ? options.collect.library : target.emplace()) = words.front();
    }
    if (target && target->empty()) {
        return Message("usage.empty-target");
    }
    options.collect.target = target.value_or("");
    if (contains(std::array{Repair, Install, Use}, options.command) &&
        names_report(options.collect.target)) {
        return Message("report.needs-machine").with("what", name_of(options.command));
    }
    options.collect.libraries_only = which || options.command == Deps;
    options.collect.spares_gpu_code = options.command == Deps;
    return std::nullopt;
}

} // namespace

Message bad_value(std::string_view option, const std::string& value, std::string_view allowed) {
    return Message("usage.bad-value")
        .with("option", option)
        .with("value", value)
        .with("allowed", allowed);
}

bool names_report(const std::string& target) { return lower(target).ends_with(".json"); }

Options parse_options(Strings arguments, const std::string& locale) {
    Options options{.arguments = arguments,
                    .language = language_of(locale).value_or(Language::English)};
    Typed typed{.user_command = take_user_command(arguments)};
    auto remaining = take_options(arguments, typed, options);
    if (!remaining) {
        options.json = contains(arguments, "--json");
        options.error = Message("usage.malformed").with("arguments", join(arguments, " "));
        return options;
    }
    Strings& words = *remaining;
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
