#include "apply/variables/variables.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "collect/machine/system.hpp"
#include "collect/state.hpp"
#include "render/shell/activation.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

std::map<std::string, std::optional<SavedValue>> registry_values(const RepairContext& context,
                                                                 const VariableChanges& changes) {
    std::map<std::string, std::optional<SavedValue>> values;
    for (const auto& list : changes.lists) {
        const std::string name = list.name == "PATH" ? "Path" : list.name;
        // The value keeps its registry type, and its %NAMES% are not expanded.
        SavedValue value =
            context.editor->user_variable(name).value_or(SavedValue{.expands = true});
        value.text = context.paths().join_list(changed_list(*context.host, list, value.text));
        values[name] = value;
    }
    for (const auto& [name, text] : changes.set) {
        values[name] = SavedValue{text};
    }
    for (const auto& name : changes.unset) {
        values[name] = std::nullopt;
    }
    return values;
}

std::string fish_folder(const Host& host) {
    const std::string settings = host.variable_text("XDG_CONFIG_HOME");
    return settings.empty() ? host.variable_text("HOME") + "/.config/fish" : settings + "/fish";
}

/// A bash login shell reads only the first of .bash_profile, .bash_login and .profile that exists.
Strings posix_startup_files(const Host& host) {
    const std::string home = host.variable_text("HOME");
    const std::string zshrc = host.variable("ZDOTDIR").value_or(home) + "/.zshrc";
    Strings files{home + "/.bashrc", home + "/.profile"};
    for (const char* name : {"/.bash_login", "/.bash_profile"}) {
        files.back() = host.is_file(home + name) ? home + name : files.back();
    }
    if (host.is_file(zshrc) || host.variable_text("SHELL").ends_with("zsh")) {
        files.push_back(zshrc);
    }
    return files;
}

/// Returns "" for a missing file. Throws for an unreadable file, which must not count as empty.
std::string present_text(const Host& host, const std::string& path) {
    auto text = host.read_bytes(path);
    if (!text && text.error() != FileError::Missing) {
        throw cannot_read(path, text.error());
    }
    return std::move(text).value_or("");
}

std::string with_section(const std::string& text, const std::string& topic,
                         const std::string& script) {
    const std::string mark = "\n# cudoctor: ";
    const std::string heading = mark + printable(topic) + "\n";
    const std::string_view rest = after(text, heading);
    return std::string(before(text, heading)) + heading + script +
           std::string(rest.substr(before(rest, mark).size()));
}

/// Returns each file that has to change, with its new text.
NamedValues startup_texts(const Host& host, const std::string& topic,
                          const VariableChanges& changes) {
    if (host.variable_text("HOME").empty()) {
        throw Failure(Message("repair.no-home"));
    }
    NamedValues texts;
    const auto edit = [&](const std::string& path, const auto& change) {
        const std::string present = present_text(host, path);
        if (std::string text = change(present); text != present) {
            texts.emplace_back(host.real_path(path), std::move(text)); // The file may be a link.
        }
    };
    const std::string script = state_folder(host) + "/variables.sh";
    edit(script, [&](const std::string& text) {
        return with_section(text, topic, variable_script(changes, Shell::Bash, Os::Linux));
    });
    const std::string quoted = shell_quoted(script, Shell::Bash);
    const std::string line = "if [ -r " + quoted + " ]; then . " + quoted + "; fi\n";
    for (const auto& path : posix_startup_files(host)) {
        edit(path, [&](const std::string& text) {
            return has_text(text, line)
                       ? text
                       : join({text, line}, text.empty() || text.ends_with('\n') ? "" : "\n");
        });
    }
    if (host.is_folder(fish_folder(host)) || host.variable_text("SHELL").ends_with("fish")) {
        edit(fish_folder(host) + "/conf.d/cudoctor.fish", [&](const std::string& text) {
            return with_section(text, topic, variable_script(changes, Shell::Fish, Os::Linux));
        });
    }
    return texts;
}

} // namespace

Strings changed_list(const Host& host, const ListChange& change, const std::string& value) {
    Strings entries = change.front;
    for (const auto& entry : host.paths().split_list(value)) {
        if (entry.empty() || (!host.paths().is_among(entry, change.front) &&
                              !host.paths().is_among(entry, change.dropped))) {
            entries.push_back(entry);
        }
    }
    return entries;
}

NamedValues changed_environment(const Host& host, const VariableChanges& changes) {
    NamedValues added = changes.set;
    for (const auto& list : changes.lists) {
        added.emplace_back(list.name, host.paths().join_list(
                                          changed_list(host, list, host.variable_text(list.name))));
    }
    NamedValues environment = host.facts().environment;
    std::erase_if(environment, [&](const auto& variable) {
        const auto is_it = [&](const std::string& name) {
            return host.is_windows() ? equal_ignoring_case(name, variable.first)
                                     : name == variable.first;
        };
        return std::ranges::any_of(changes.unset, is_it) ||
               std::ranges::any_of(added, is_it, &NamedValues::value_type::first);
    });
    append(environment, added);
    return environment;
}

NamedValues environment_once_saved(const Host& host, VariableChanges changes) {
    for (auto& list : changes.lists) {
        Strings front =
            host.is_windows() && list.name == "PATH" ? read_machine_path(host) : Strings();
        append(front, list.front);
        list.front = front;
    }
    return changed_environment(host, changes);
}

bool is_saved_by_user(const RepairContext& context, const std::string& name) {
    const Host& host = *context.host;
    if (host.is_windows()) {
        return context.editor->user_variable(name).has_value();
    }
    return std::ranges::any_of(posix_startup_files(host), [&](const std::string& path) {
        return std::ranges::any_of(split_lines(host.read_bytes(path).value_or("")),
                                   [&](const std::string& line) {
                                       return trim(line).starts_with("export " + name + "=");
                                   });
    });
}

bool are_saved(const RepairContext& context, const std::string& topic,
               const VariableChanges& changes) {
    if (!context.host->is_windows()) {
        return startup_texts(*context.host, topic, changes).empty();
    }
    return std::ranges::all_of(registry_values(context, changes), [&](const auto& wanted) {
        return context.editor->user_variable(wanted.first) == wanted.second;
    });
}

void save_variables(Transaction& transaction, const std::string& topic,
                    const VariableChanges& changes) {
    const RepairContext& context = transaction.context();
    Changes wanted(context.paths());
    if (context.host->is_windows()) {
        wanted.variables = registry_values(context, changes);
    } else {
        for (const auto& [path, text] : startup_texts(*context.host, topic, changes)) {
            const DiskEntry present = context.editor->look(path); // Its mode may protect secrets.
            const Content draft =
                transaction.content_of(text, present.exists() ? present.mode : plain_mode);
            wanted.put(path, {Content::Kind::Edit, draft.source});
        }
    }
    transaction.apply(wanted);
}

} // namespace cudoctor
