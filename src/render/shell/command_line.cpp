#include "render/shell/command_line.hpp"

#include <algorithm>

namespace cudoctor {
namespace {

using How = ChangeVariable::How;

bool consists_of(std::string_view word, std::string_view punctuation) {
    return !word.empty() && std::ranges::all_of(word, [&](char c) {
        return is_alphanumeric(c) || punctuation.find(c) != std::string_view::npos;
    });
}

class Syntax {
public:
    Syntax(Shell shell, Os os) : shell_(shell), os_(os) {}

    std::string operator()(const Strings& command) const {
        Strings words;
        for (const auto& argument : command) {
            words.push_back(word(argument));
        }
        // Without "&", PowerShell would treat a quoted program name as a string to print.
        const bool call =
            shell_ == Shell::PowerShell && !words.empty() && words.front() != command.front();
        return (call ? "& " : "") + join(words, " ");
    }

    std::string operator()(const RenameFile& rename) const {
        switch (shell_) {
        case Shell::Cmd:
            return "move " + word(rename.from) + " " + word(rename.to);
        case Shell::PowerShell:
            return "Move-Item -LiteralPath " + word(rename.from) + " -Destination " +
                   word(rename.to);
        default:
            return "mv " + word(rename.from) + " " + word(rename.to);
        }
    }

    std::string operator()(const ChangeVariable& change) const {
        switch (shell_) {
        case Shell::Cmd:
            return "set \"" + change.name + "=" + change.value +
                   (change.how == How::Prepend ? ";%" + change.name + "%" : "") + "\"";
        case Shell::PowerShell:
            return in_powershell(change);
        case Shell::Fish:
            return in_fish(change);
        default:
            return in_posix_shell(change);
        }
    }

private:
    std::string quoted(std::string text) const { return shell_quoted(std::move(text), shell_); }

    std::string word(const std::string& text) const {
        const bool backslash_is_plain = shell_ == Shell::Cmd || shell_ == Shell::PowerShell;
        return consists_of(text, backslash_is_plain ? "-_./:=+\\" : "-_./:=+") ? text
                                                                               : quoted(text);
    }

    std::string in_powershell(const ChangeVariable& change) const {
        const bool plain = consists_of(change.name, "_");
        if (change.how == How::Unset) {
            return "Remove-Item -LiteralPath " + word("Env:" + change.name);
        }
        if (!plain) {
            return "Set-Item -LiteralPath " + quoted("Env:" + change.name) + " -Value " +
                   quoted(change.value);
        }
        const std::string variable = "$env:" + change.name;
        if (change.how == How::Set) {
            return variable + " = " + quoted(change.value);
        }
        if (os_ == Os::Windows) {
            return variable + " = " + quoted(change.value + ";") + " + " + variable;
        }
        return variable + " = (" + quoted(change.value + ":") + " + " + variable + ").TrimEnd(':')";
    }

    std::string in_fish(const ChangeVariable& change) const {
        if (change.how == How::Unset) {
            return "set -e " + word(change.name);
        }
        return "set -gx " + change.name + " " + list_value(change) +
               (change.how == How::Prepend ? " $" + change.name : "");
    }

    std::string in_posix_shell(const ChangeVariable& change) const {
        if (change.how == How::Unset) {
            return "unset " + word(change.name);
        }
        // A trailing ":" would make the loader search the current folder.
        const std::string rest =
            change.how == How::Prepend ? "\"${" + change.name + ":+:$" + change.name + "}\"" : "";
        return "export " + change.name + "=" + list_value(change) + rest;
    }

    /// Git Bash keeps PATH in POSIX notation.
    std::string list_value(const ChangeVariable& change) const {
        return os_ == Os::Windows && change.name == "PATH"
                   ? "\"$(cygpath -p " + quoted(change.value) + ")\""
                   : word(change.value);
    }

    Shell shell_;
    Os os_;
};

} // namespace

std::string shell_line(const Action& action, Shell shell, Os os) {
    const Syntax syntax(shell, os);
    if (const auto* const change = std::get_if<ChangeVariable>(&action)) {
        return syntax(*change);
    }
    const auto* const rename = std::get_if<RenameFile>(&action);
    return rename != nullptr ? syntax(*rename) : syntax(command_of(action));
}

std::string shell_quoted(std::string text, Shell shell) {
    switch (shell) {
    case Shell::Cmd:
        // cmd expands %NAME% even inside quotes. A caret outside the quotes prevents that.
        return "\"" + replace_all(std::move(text), "%", "\"^%\"") + "\"";
    case Shell::PowerShell:
        // PowerShell also treats typographic single quotes, common in Chinese text, as quotes.
        for (const std::string quote : {"'", "‘", "’", "‚", "‛"}) {
            text = replace_all(std::move(text), quote, join({quote, quote}, ""));
        }
        return "'" + text + "'";
    case Shell::Fish:
        return "'" + replace_all(replace_all(std::move(text), "\\", "\\\\"), "'", "\\'") + "'";
    default:
        return "'" + replace_all(std::move(text), "'", "'\\''") + "'";
    }
}

} // namespace cudoctor
