#include "render/shell/activation.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view posix_list = R"(cudoctor_rest=":${{{name}-}}:"
for cudoctor_gone in {gone}; do
  while [ "${{cudoctor_rest#*":${{cudoctor_gone}}:"}}" != "$cudoctor_rest" ]; do
    cudoctor_rest="${{cudoctor_rest%%":${{cudoctor_gone}}:"*}}:${{cudoctor_rest#*":${{cudoctor_gone}}:"}}"
  done
done
cudoctor_rest={front}"${{cudoctor_rest%:}}"
export {name}="${{cudoctor_rest#:}}"
unset cudoctor_rest cudoctor_gone)";
constexpr std::string_view fish_list =
    R"(set -gx {name} {front} (for entry in ${name}; contains -- $entry {gone}; or printf '%s\n' $entry; end))";
constexpr std::string_view powershell_list =
    R"($env:{name} = (@({front}) + @("$env:{name}".Split('{separator}') | )"
    R"(Where-Object {{ $_ -and @({gone}) {lacks} $_ }})) -join '{separator}')";

Strings quoted_all(Strings texts, Shell shell, Os os) {
    for (auto& text : texts) {
        text = shell_quoted(text, shell);
        if (os == Os::Windows && shell != Shell::PowerShell) { // Git Bash uses POSIX-style paths.
            text = fmt::format(R"*("$(cygpath -u {})")*", text);
        }
    }
    return texts;
}

/// Returns a batch file line, so percent signs are doubled. No Windows path contains a quote.
std::string set_in_cmd(const std::string& name, const std::string& value) {
    return fmt::format(R"(@set "{}={}")", name,
                       replace_all(replace_all(value, "\"", ""), "%", "%%"));
}

std::string list_lines(const ListChange& list, Shell shell, Os os) {
    const Strings front = quoted_all(list.front, shell, os);
    Strings gone = front;
    append(gone, quoted_all(list.dropped, shell, os));
    const auto fill = [&](std::string_view form, const char* between_front,
                          const char* between_gone) {
        return fmt::format(fmt::runtime(form), fmt::arg("name", list.name),
                           fmt::arg("front", join(front, between_front)),
                           fmt::arg("gone", join(gone, between_gone)),
                           fmt::arg("separator", os == Os::Windows ? ';' : ':'),
                           fmt::arg("lacks", os == Os::Windows ? "-notcontains" : "-cnotcontains"));
    };
    switch (shell) {
    case Shell::Cmd:
        return set_in_cmd(list.name, join(list.front, ";"));
    case Shell::PowerShell:
        return fill(powershell_list, ", ", ", ");
    case Shell::Fish:
        return fill(fish_list, " ", " ");
    default:
        return fill(posix_list, ":", " ");
    }
}

} // namespace

std::string variable_script(const VariableChanges& changes, Shell shell, Os os) {
    std::string script;
    for (const auto& list : changes.lists) {
        if (!list.front.empty() || !list.dropped.empty()) {
            script += list_lines(list, shell, os) + "\n";
        }
    }
    for (const auto& [name, value] : changes.set) {
        script +=
            (shell == Shell::Cmd
                 ? set_in_cmd(name, value)
                 : shell_line(ChangeVariable{ChangeVariable::How::Set, name, value}, shell, os)) +
            "\n";
    }
    for (const auto& name : changes.unset) {
        script += shell_line(ChangeVariable{ChangeVariable::How::Unset, name}, shell, os) + "\n";
    }
    return script;
}

std::string activation_line(const Version& cuda, Shell shell) {
    const std::string command =
        fmt::format("cudoctor use {} --shell {}", cuda.text(), name_of(shell));
    switch (shell) {
    case Shell::Cmd:
        return command + R"( > "%TEMP%\use-cuda.bat" && call "%TEMP%\use-cuda.bat")";
    case Shell::PowerShell:
        return command + " | Out-String | Invoke-Expression";
    case Shell::Fish:
        return command + " | source";
    default:
        return "eval \"$(" + command + ")\"";
    }
}

} // namespace cudoctor
