#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "tables/packages.hpp"

namespace cudoctor {
namespace {

Finding suspect(const Variable& variable, Message message, Fix fix) {
    return {.code = Code::EnvVarSuspect,
            .severity = Severity::Warning,
            .subject = variable.name,
            .message = std::move(message),
            .evidence = {found(Message::verbatim(variable.name + "=" + variable.value))},
            .fix = std::move(fix)};
}

std::string letters_of(std::string_view name) { return join(split_words(lower(name), "_- "), ""); }

void check_spelling(const System& system, const Variable& variable, Findings& findings) {
    constexpr std::size_t typo_limit = 2;
    for (const auto& proper : cuda_variable_names()) {
        // A name such as CUDA_VISIBLE_DEVICES_0 is the user's own variable, not a typo.
        if (system.variable(proper) == &variable || variable.name.starts_with(proper + "_")) {
            return;
        }
        if (edit_distance(letters_of(variable.name), letters_of(proper)) <= typo_limit) {
            // Only removal is offered: under its proper name the value might hide the GPU.
            findings.push_back(suspect(
                variable,
                Message("variable.misspelt").with("name", variable.name).with("proper", proper),
                {unset_step(variable)}));
            return;
        }
    }
}

void check_toolkit_folder(const Snapshot& snapshot, const Variable& variable, Findings& findings) {
    if (!variable.names_missing_folder) {
        return;
    }
    FixStep step = unset_step(variable);
    for (const auto& toolkit : snapshot.toolkits) {
        const bool installed = snapshot.toolkit_holding(toolkit.folder) != nullptr;
        const std::string wanted =
            replace_all(std::string(after(lower(variable.name), "_v")), "_", ".");
        if (installed && (wanted.empty() || wanted == toolkit.version.text())) {
            step = {Message("fix.point-at-toolkit").with("version", toolkit.version),
                    ChangeVariable{ChangeVariable::How::Set, variable.name, toolkit.folder}};
        }
    }
    findings.push_back(
        suspect(variable, Message("variable.no-such-folder").with("name", variable.name), {step}));
}

void check_ignored_flag(const Snapshot& snapshot, const Variable& variable, Findings& findings) {
    const auto* ignoring = find_first(snapshot.consumers, [&](const Consumer& consumer) {
        return std::ranges::any_of(consumer.profile().ignored_variables, [&](const auto& ignored) {
            return equal_ignoring_case(variable.name, ignored.first) &&
                   ignored.second.holds(Version::parse(consumer.version));
        });
    });
    if (ignoring != nullptr) {
        findings.push_back(suspect(variable,
                                   Message("variable.ignored-flag")
                                       .with("name", variable.name)
                                       .with("version", ignoring->version),
                                   {unset_step(variable)}));
    }
}

void check_path_entries(const Snapshot& snapshot, Findings& findings) {
    const Strings entries = snapshot.system.library_path();
    for (const auto& entry : entries) {
        const std::string meant(trim(entry, " \""));
        const bool unexpanded = std::ranges::count(entry, '%') >= 2;
        if (!has_text(lower(entry), "cud") ||
            (!unexpanded &&
             (!is_unusable_path_entry(entry) || snapshot.paths().is_among(meant, entries)))) {
            continue;
        }
        findings.push_back(suspect({"PATH", "...;" + entry + ";..."},
                                   unexpanded ? Message("variable.unexpanded-entry")
                                              : Message("variable.odd-entry"),
                                   {unexpanded ? FixStep{Message("fix.spell-out-entry")}
                                               : prepend_to_library_path(snapshot, {meant})}));
    }
}

/// Warns if an environment is activated but `python` starts an interpreter outside it.
void check_activation(const Snapshot& snapshot, Findings& findings) {
    const Variable* active = snapshot.system.variable("VIRTUAL_ENV");
    if (active == nullptr || active->value.empty()) {
        active = snapshot.system.variable("CONDA_PREFIX");
    }
    if (active == nullptr || !snapshot.python || snapshot.python_choice.named_by_user ||
        active->value.empty() || !snapshot.paths().is_absolute(active->value) ||
        snapshot.paths().is_within(snapshot.python->executable, active->value) ||
        snapshot.paths().same(snapshot.python->prefix, active->value)) {
        return;
    }
    findings.push_back(suspect(*active,
                               Message("variable.other-python")
                                   .with("name", active->name)
                                   .with("path", snapshot.python->executable),
                               {{Message("fix.activate-again").with("path", active->value)}}));
}

} // namespace

Findings check_variables(const Snapshot& snapshot) {
    Findings findings;
    for (const auto& variable : snapshot.system.variables) {
        check_spelling(snapshot.system, variable, findings);
        check_toolkit_folder(snapshot, variable, findings);
        check_ignored_flag(snapshot, variable, findings);
    }
    if (snapshot.system.os == Os::Windows) {
        check_path_entries(snapshot, findings);
    }
    check_activation(snapshot, findings);
    return findings;
}

} // namespace cudoctor
