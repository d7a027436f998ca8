#include <fmt/format.h>

#include "base/data.hpp"
#include "base/lists.hpp"
#include "cli/commands.hpp"
#include "os/console.hpp"
#include "render/json/document.hpp"

namespace cudoctor {

ExitStatus run_completions(const Host& /*host*/, const Options& options,
                           const TextStyle& /*style*/) {
    const std::string shell = lower(options.topic.value_or(""));
    if (!contains(Strings{"bash", "zsh", "powershell"}, shell)) {
        return refuse(bad_value("completions", options.topic.value_or(""), "bash, zsh, powershell"),
                      options);
    }
    Strings commands;
    Strings rows;
    for (const std::string_view name : names_of(CommandName())) {
        commands.emplace_back(name);
        const std::string words = join(options_of(parse_enum<CommandName>(name).value()), " ");
        rows.push_back(shell == "powershell" ? fmt::format("        '{}' = '{}'", name, words)
                                             : fmt::format("  {}) offered='{}' ;;", name, words));
    }
    std::string script(embedded_file("templates/completions/" + shell));
    script = replace_all(replace_all(script, "@commands@", join(commands, " ")), "# @options@",
                         join(rows, "\n"));
    if (options.json) {
        Json json = document({}, {}, options.language);
        json["script"] = script;
        script = dump(json);
    }
    // Git Bash takes a carriage return for a part of the line.
    write_bytes(Stream::Output, script);
    return ExitStatus::Healthy;
}

} // namespace cudoctor
