#include "cli/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

using Words = Subcommand::Words;

Message refuse_command(const std::string& word) {
    constexpr std::size_t typo_limit = 2;
    const auto distance = [&](const CommandEntry& entry) {
        return edit_distance(entry.name, lower(word));
    };
    const CommandEntry nearest = std::ranges::min(all_commands(), {}, distance);
    return distance(nearest) <= std::min(typo_limit, word.size() / 3)
               ? Message("usage.mistyped-command").with("word", word).with("nearest", nearest.name)
               : Message("usage.unknown-command").with("word", word);
}

bool is_option(const std::string& word) { return word.starts_with('-') && word != "-"; }

/// CLI11 only splits the arguments. This class validates them, so that errors can be translated.
class Parser final : public OptionList {
public:
    Parser(Invocation& call, GeneralOptions& general) : call_(&call), general_(&general) {
        app_.set_help_flag();
        app_.allow_extras();
        app_.allow_windows_style_options(false);
        app_.require_subcommand(1);
        app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        for (const auto& [name, make] : all_commands()) {
            current_ = app_.add_subcommand(std::string(name));
            declare_common();
            (commands_[name] = make())->declare(*this);
        }
    }

    void flag(const std::string& names, bool& value) override { current_->add_flag(names, value); }

    void option(const std::string& names, Reader read, const std::string& allowed) override {
        current_->add_option_function<std::string>(names, [=, this](const std::string& typed) {
            if (!read(typed) && values_) {
                values_ = api::bad_value(split(names, ',').back(), typed, allowed);
            }
        });
    }

    void list(const std::string& name, Strings& values, bool greedy) override {
        current_->add_option(name, values)->take_all()->allow_extra_args(greedy);
    }

    Result<std::unique_ptr<Subcommand>> parse() {
        Strings arguments = call_->arguments;
        const auto separator = std::ranges::find(arguments, "--");
        const auto tail = separator != arguments.end()
                              ? std::optional(Strings(separator + 1, arguments.end()))
                              : std::nullopt;
        arguments.erase(separator, arguments.end());
        const Result<void> named = take_name(arguments);
        current_ = app_.get_subcommand(std::string(call_->command));
        arguments.insert(arguments.begin(), current_->get_name());
        try {
            app_.parse(Strings(arguments.rbegin(), arguments.rend()));
        } catch (const CLI::ParseError&) {
            call_->json = contains(arguments, "--json");
            return Message("usage.malformed").with("arguments", join(call_->arguments, " "));
        }
        general_->help = general_->help || asks_for_help_;
        call_->words = app_.remaining(true);
        std::unique_ptr<Subcommand>& command = commands_.at(call_->command);
        for (const Result<void>& step : {check_values(), values_, check_options(false), named,
                                         check_options(true), take_words(command->words(), tail)}) {
            if (!step) {
                return step.error();
            }
        }
        return std::move(command);
    }

    Strings long_options(const CommandEntry& command) const {
        Strings names;
        for (const CLI::Option* option :
             app_.get_subcommand(std::string(command.name))->get_options()) {
            names.push_back("--" + option->get_lnames().front());
        }
        std::ranges::sort(names);
        return names;
    }

private:
    void declare_common() {
        flag("--json", call_->json);
        flag("-v,--verbose", call_->style.verbose);
        flag("-h,--help", general_->help);
        flag("--version", general_->version);
        text("--data", general_->data_folder);
        option(
            "--lang",
            [call = call_](const std::string& typed) {
                call->style.language = language_of(typed).value_or(call->style.language);
                return language_of(typed).has_value();
            },
            "en, zh");
        option(
            "--shell",
            [call = call_](const std::string& typed) {
                call->collect.shell = parse_enum<Shell>(lower(typed));
                return call->collect.shell.has_value();
            },
            "cmd, powershell, bash, zsh, fish");
        seconds("--driver-timeout", call_->collect.driver_time_limit);
        seconds("--deep-timeout", call_->deep.time_limit);
    }

    const CLI::Option* find_option(std::string_view name) const {
        for (const CLI::App* command : app_.get_subcommands({})) {
            if (const CLI::Option* option = command->get_option_no_throw(std::string(name))) {
                return option;
            }
        }
        return nullptr;
    }

    /// The command's name may come after options. If it is omitted, the command is `check`.
    Result<void> take_name(Strings& arguments) {
        call_->command = all_commands().front().name;
        asks_for_help_ = std::erase(arguments, "/?") > 0;
        for (std::size_t i = 0; i < arguments.size();) {
            const std::string word = arguments[i];
            if (is_option(word)) {
                const CLI::Option* const option = find_option(word);
                i += option != nullptr && option->get_expected_min() > 0 ? 2U : 1U;
            } else if (word == "help") {
                asks_for_help_ = std::erase(arguments, word) > 0;
            } else if (commands_.contains(word)) {
                call_->command = commands_.find(word)->first;
                arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(i));
                break;
            } else {
                // A bare word is never a target, so adding a command cannot change a user's script.
                const bool is_target =
                    word.starts_with("python") || word.find_first_of("/\\.") != std::string::npos;
                return is_target ? Result<void>() : refuse_command(word);
            }
        }
        return {};
    }

    /// An unset variable in a script gives an empty value, or makes the next option the value.
    Result<void> check_values() const {
        for (const CLI::Option* option : current_->get_options()) {
            for (const auto& value :
                 option->get_expected_min() > 0 ? option->results() : Strings()) {
                if (value.empty() ||
                    (is_option(value) && find_option(before(value, "=")) != nullptr)) {
                    return Message("usage.no-value")
                        .with("option", "--" + option->get_lnames().front());
                }
                if (starts_with_tilde(value)) {
                    return Message("usage.tilde").with("path", value);
                }
            }
        }
        return {};
    }

    /// Rejects unknown options or, with `of_other_commands`, options of a different command.
    Result<void> check_options(bool of_other_commands) const {
        for (const auto& word : call_->words) {
            const CLI::Option* const option =
                is_option(word) ? find_option(before(word, "=")) : nullptr;
            if (is_option(word) && option == nullptr && !of_other_commands) {
                return Message("usage.unknown-option").with("option", word);
            }
            if (option != nullptr && of_other_commands && !general_->help) {
                return Message("usage.foreign-option")
                    .with("command", call_->command)
                    .with("option", "--" + option->get_lnames().front());
            }
        }
        return {};
    }

    Result<void> take_words(Words kind, const std::optional<Strings>& tail) {
        if (kind == Words::OneAndCommand) {
            call_->user_command = tail;
        } else {
            append(call_->words, tail.value_or(Strings()));
        }
        if (general_->help || kind == Words::Many) {
            return {};
        }
        return call_->require_one_word(kind == Words::Target);
    }

    Invocation* call_;
    GeneralOptions* general_;
    CLI::App app_;
    CLI::App* current_ = nullptr;
    std::map<std::string_view, std::unique_ptr<Subcommand>> commands_;
    Result<void> values_; ///< This holds the error for the first invalid option value.
    bool asks_for_help_ = false;
};

} // namespace

std::optional<Language> language_of(std::string_view tag) {
    const Strings parts = split_words(lower(tag), "_-.");
    return parts.empty() ? std::nullopt : parse_enum<Language>(parts.front());
}

Result<std::unique_ptr<Subcommand>> parse_command_line(Invocation& call, GeneralOptions& general) {
    return Parser(call, general).parse();
}

Strings options_of(const CommandEntry& command) {
    Invocation call;
    GeneralOptions general;
    return Parser(call, general).long_options(command);
}

} // namespace cudoctor
