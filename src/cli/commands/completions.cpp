#include <fmt/format.h>

#include "base/data.hpp"
#include "base/lists.hpp"
#include "cli/command.hpp"
#include "cli/parser.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

class CompletionsCommand final : public Subcommand {
public:
    Words words() const override { return Words::One; }

    Result<ExitStatus> run(Invocation& call) override {
        const std::string shell = lower(call.word());
        if (!contains(Strings{"bash", "zsh", "powershell"}, shell)) {
            return api::bad_value("completions", call.word(), "bash, zsh, powershell");
        }
        Strings commands;
        Strings rows;
        for (const auto& command : all_commands()) {
            const std::string_view name = command.name;
            commands.emplace_back(name);
            const std::string words = join(options_of(command), " ");
            rows.push_back(shell == "powershell"
                               ? fmt::format("        '{}' = '{}'", name, words)
                               : fmt::format("  {}) offered='{}' ;;", name, words));
        }
        std::string script(embedded_file("templates/completions/" + shell));
        script = replace_all(replace_all(script, "@commands@", join(commands, " ")), "# @options@",
                             join(rows, "\n"));
        if (call.json) {
            Json json = document({}, {}, call.language());
            json["script"] = script;
            script = dump(json);
        }
        // Git Bash would treat a carriage return as part of the line.
        write_bytes(Stream::Output, script);
        return ExitStatus::Healthy;
    }
};

} // namespace

std::unique_ptr<Subcommand> make_completions_command() {
    return std::make_unique<CompletionsCommand>();
}

} // namespace cudoctor
