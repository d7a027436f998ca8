#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// Every Windows has the Store alias. It matters only if it is before a real Python on PATH.
Finding store_alias(const Snapshot& snapshot) {
    const PythonChoice& choice = snapshot.python_choice;
    const std::string& real =
        choice.behind_alias.empty() ? snapshot.python.value().executable : choice.behind_alias;
    const bool in_the_way = !choice.named_by_user && !choice.behind_alias.empty();
    return {
        .code = Code::PythonStoreAlias,
        .severity = in_the_way ? Severity::Error : Severity::Warning,
        .subject = choice.store_alias,
        .message = Message("python.store-alias"),
        .evidence = {found(Message("python.alias-first").with("path", choice.store_alias)),
                     found(Message("python.real-one").with("path", real))},
        .fix = {{Message("fix.python-first"), ChangeVariable{ChangeVariable::How::Prepend, "PATH",
                                                             snapshot.paths().parent(real)}},
                {Message("fix.alias-off"), Hint{.in_plan = false}}}};
}

Findings check_start(const Python& python, const System& system) {
    Findings findings;
    if (const Variable* const home = system.variable("PYTHONHOME");
        home != nullptr && python.home_is_wrong) {
        findings.push_back({.code = Code::PythonBroken,
                            .subject = home->name,
                            .message = Message("python.wrong-home"),
                            .evidence = {found(Message::verbatim(home->name + "=" + home->value))},
                            .fix = {unset_step(*home)}});
    }
    if (!python.fatal_path_file.empty()) {
        findings.push_back({.code = Code::PythonBroken,
                            .subject = python.fatal_path_file,
                            .message = Message("python.fatal-path-file"),
                            .evidence = {found(Message::verbatim(python.fatal_path_file))},
                            .fix = {{Message("python.save-as-utf8")}}});
    }
    return findings;
}

} // namespace

Findings check_python_choice(const Snapshot& snapshot) {
    const PythonChoice& choice = snapshot.python_choice;
    Findings findings =
        snapshot.python ? check_start(*snapshot.python, snapshot.system) : Findings();
    if (!choice.store_alias.empty() && snapshot.python &&
        (!choice.named_by_user || !choice.behind_alias.empty())) {
        findings.push_back(store_alias(snapshot));
    }
    if (!choice.store_alias.empty() && !snapshot.python) {
        findings.push_back(
            {.code = Code::PythonStoreAlias,
             .severity = Severity::Note,
             .subject = choice.store_alias,
             .message = Message("python.only-alias").with("path", choice.store_alias),
             .fix = {{Message("fix.name-target")}}});
    }
    if (snapshot.python && snapshot.python->program_is_gone) {
        findings.push_back({.code = Code::PythonBroken,
                            .subject = snapshot.python->executable,
                            .message = Message("python.base-gone"),
                            .evidence = {needs(Message::verbatim(snapshot.python->program))},
                            .fix = {{Message("fix.restore-base")
                                         .with("version", snapshot.python->version.first(2))
                                         .with("path", snapshot.python->base_prefix)}}});
    }
    if (!choice.launcher.empty() && !choice.named_by_user) {
        findings.push_back({.code = Code::PythonUnknown,
                            .severity = Severity::Note,
                            .subject = choice.launcher,
                            .message = Message("target.launcher").with("path", choice.launcher),
                            .fix = {{Message("fix.name-target")}}});
    }
    return findings;
}

} // namespace cudoctor
