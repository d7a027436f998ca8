#include "api/change.hpp"

#include <algorithm>

#include "api/target.hpp"
#include "api/tracebacks.hpp"
#include "apply/execute.hpp"
#include "apply/fix.hpp"
#include "apply/packages/installer.hpp"
#include "apply/repairs.hpp"
#include "apply/undo/history.hpp"
#include "apply/variables/variables.hpp"
#include "base/credentials.hpp"
#include "base/lists.hpp"
#include "collect/locate/choice.hpp"
#include "collect/locate/pyinstaller.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "collect/state.hpp"
#include "deploy/deployment.hpp"
#include "model/environments.hpp"
#include "render/shell/activation.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor::api {
namespace {

Strings without_secrets(const ChangeOptions& options) {
    const std::string& mirror = options.download.mirror;
    Strings words = options.command;
    for (auto& word : words) {
        word = hide_credentials(has_text(mirror, "://") ? replace_all(word, mirror, "URL") : word);
    }
    return words;
}

/// A named mirror's addresses hold no password, so the plan shows them.
void show_mirrors(const RepairContext& context, Fix& steps) {
    for (auto& step : steps) {
        if (auto* const install = std::get_if<InstallPackages>(&step.action);
            install != nullptr && context.download.mirror == chinese_mirrors) {
            *install = with_mirror(context, *install);
        }
    }
}

void offer_mirrors(const RepairContext& context, Findings& findings) {
    for (auto& finding : findings) {
        const std::string advice = finding.fix.empty() ? "" : finding.fix.front().text.id();
        if (context.download.mirror.empty() &&
            (advice == "repair.retry-pip" || advice == "install.try-again")) {
            Strings command{"cudoctor"};
            append(command, context.command);
            append(command, {"--mirror", std::string(chinese_mirrors)});
            finding.fix.push_back({Message("repair.try-mirrors"), Manual{command}, true});
        }
    }
}

CollectOptions live(const Session& session, const CollectOptions& target,
                    std::string_view command) {
    if (const auto usable = require_live(*session.host, target, command); !usable) {
        throw BadRequest(usable.error());
    }
    return target;
}

/// A generated project is judged by what a program on its SDK will load.
Examination examination_of(const Session& session, const CollectOptions& target) {
    const Host& host = *session.host;
    const std::string folder =
        target.target.empty() ? "" : find_deployment(host, host.absolute(target.target));
    if (folder.empty()) {
        return {[=](const Host& seen) { return require_value(collect(seen, target)); },
                diagnose_target};
    }
    const auto project = std::make_shared<Deployment>(
        require_value(read_deployment(host, folder, session.progress)));
    if (project->manifest) {
        throw BadRequest(Message("bundle.no-fix").with("folder", folder));
    }
    return {[=](const Host& seen) { return collect_deployment(seen, *project, target); },
            [=](const Snapshot& snapshot) {
                Findings findings = check_deployment(*project);
                append(findings, snapshot.consumers.empty()
                                     ? Findings()
                                     : check_deployment_loads(*project, snapshot));
                return judge_here(*project, snapshot, std::move(findings)).findings;
            }};
}

} // namespace

Result<Change> Change::propose(const Session& session, const ChangeOptions& options,
                               const Planner& planner) {
    Change change;
    State& state = *change.state_;
    state.editor = make_native_editor();
    state.context = {.host = session.host,
                     .editor = state.editor.get(),
                     .progress = session.progress,
                     .tell = session.tell ? session.tell : [](const Message& /*line*/) {},
                     .approve =
                         [&state, approve = session.approve](Plan more) {
                             show_mirrors(state.context, more.steps);
                             append(state.report.steps, more.steps);
                             return approve && approve(more);
                         },
                     .download = options.download,
                     .command = without_secrets(options),
                     .output = session.output,
                     .is_cancelled = session.is_cancelled};
    if (const auto done =
            change.guard([&] { state.proposal = planner(state.context, state.report); });
        !done) {
        return done.error();
    }
    show_mirrors(state.context, state.proposal.plan.steps);
    append(state.report.steps, state.proposal.plan.steps);
    return change;
}

void Change::decline_optional() {
    if (state_->proposal.decline_optional) {
        state_->proposal.decline_optional();
        for (Fix* steps : {&state_->proposal.plan.steps, &state_->report.steps}) {
            std::erase_if(*steps, [](const FixStep& step) { return step.optional; });
        }
        if (state_->proposal.plan.steps.empty()) {
            state_->proposal.apply = {};
            state_->report.notes.push_back(Message("repair.only-optional"));
        }
    }
}

Result<void> Change::apply() {
    return is_pending() ? guard(std::exchange(state_->proposal.apply, {})) : Result<void>();
}

RepairReport Change::report() const {
    RepairReport report = state_->report;
    explain_tracebacks(report.findings);
    offer_mirrors(state_->context, report.findings);
    if (std::ranges::count(report.findings, Code::ChangeUnfinished, &Finding::code) == 0) {
        Snapshot snapshot;
        snapshot.unfinished_change = find_unfinished_change(*state_->context.host);
        append(report.findings, check_unfinished_change(snapshot));
    }
    return report;
}

Result<void> Change::guard(const std::function<void()>& work) {
    try {
        work();
    } catch (const BadRequest& bad) {
        return bad.reason;
    } catch (const Refusal& refusal) {
        state_->report.findings = refusal.findings;
    } catch (const Failure& failure) {
        state_->report.error = failure.reason;
    } catch (const Cancellation&) {
        state_->report.error = Message("repair.cancelled");
    }
    return {};
}

Result<Change> fix(const Session& session, const ChangeOptions& options,
                   const CollectOptions& target) {
    return Change::propose(session, options,
                           [&](const RepairContext& context, RepairReport& report) {
                               return propose_fix(context, live(session, target, "fix"),
                                                  examination_of(session, target), report);
                           });
}

void mark_manual_fixes(const Session& session, const Snapshot& snapshot, Findings& findings) {
    const auto editor = make_native_editor();
    const RepairContext context{.host = session.host, .editor = editor.get()};
    for (auto& finding : findings) {
        if (!can_be_fixed(finding) || !repairs_for(context, snapshot, finding).empty()) {
            continue;
        }
        Fix marked;
        for (const bool alternative : {false, true}) {
            append(marked, finding.way(alternative));
            if (finding.is_repairable(alternative)) {
                marked.push_back({Message("summary.by-hand"), Manual(), alternative});
            }
        }
        finding.fix = std::move(marked);
    }
}

Result<Change> install(const Session& session, const ChangeOptions& options,
                       const CollectOptions& target, const InstallRequest& request) {
    if (request.items.empty()) {
        return Message("install.nothing-named");
    }
    // Running pip with a packed program's Python would start the user's application.
    Collector collector(*session.host, false);
    if (const auto chosen = choose_python(collector, target.target, target.activates);
        chosen && is_frozen_python(*session.host, chosen->executable)) {
        return Message("frozen.no-install").with("path", chosen->executable);
    }
    return Change::propose(
        session, options, [&](const RepairContext& context, RepairReport& report) {
            return propose_install(context, live(session, target, "install"), request, report);
        });
}

Result<Change> use(const Session& session, const ChangeOptions& options,
                   const CollectOptions& target, const UseRequest& request) {
    return Change::propose(
        session, options, [&](const RepairContext& context, RepairReport& report) {
            return propose_use(context, live(session, target, "use"), request, report);
        });
}

Result<Change> undo(const Session& session, const ChangeOptions& options,
                    const UndoRequest& request) {
    return Change::propose(
        session, options, [&](const RepairContext& context, RepairReport& report) {
            if (!request.list) {
                return request.prune ? prune_backups(context, request.id, report)
                                     : take_back(context, request.id, request.force, report);
            }
            if (report.changes.emplace(list_changes(context)).empty()) {
                report.notes.push_back(Message("undo.nothing"));
            }
            return Proposal();
        });
}

std::unique_ptr<Host> host_after(const Host& host, const Fix& steps) {
    return host_with_variables(host, changed_environment(host, variables_of(steps)));
}

Result<std::string> script_for(const Host& host, const Fix& steps, Shell shell) {
    VariableChanges changes = variables_of(steps);
    for (auto& list : changes.lists) {
        list.front = shell == Shell::Cmd ? changed_list(host, list, host.variable_text(list.name))
                                         : list.front;
    }
    std::string script = variable_script(changes, shell, host.facts().os);
    constexpr std::ptrdiff_t cmd_line_limit = 8191;
    for (const auto& line : shell == Shell::Cmd ? split_lines(script) : Strings()) {
        if (std::ssize(line) - std::ranges::count_if(line, is_continuation) > cmd_line_limit) {
            return Message("use.too-long-for-cmd");
        }
    }
    return script;
}

} // namespace cudoctor::api
