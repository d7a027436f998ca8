#include "apply/switch_toolkit.hpp"

#include "apply/execute.hpp"
#include "apply/nvidia/toolkits.hpp"
#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

constexpr const char* saved_topic = "use";

/// Returns the newest toolkit whose version starts with the typed number.
ToolkitChoice choose(const std::vector<ToolkitChoice>& choices, const std::string& typed) {
    const std::string number(trim(lower(typed), "vcuda-"));
    const Version wanted = Version::parse(number).first(2);
    if (!wanted.known() || Version::parse(number).text() != number) {
        throw BadRequest(Message("use.bad-version").with("text", typed));
    }
    const ToolkitChoice* best = nullptr;
    for (const auto& choice : choices) {
        if (choice.toolkit.version.first(wanted.size()) == wanted &&
            (best == nullptr || std::pair(choice.toolkit.version, choice.active) >
                                    std::pair(best->toolkit.version, best->active))) {
            best = &choice;
        }
    }
    if (best == nullptr) {
        throw Refusal({{.code = Code::ToolkitMissing,
                        .subject = wanted.text(),
                        .message = Message("use.no-such-toolkit").with("cuda", wanted),
                        .fix = {{Message("fix.download-toolkit").with("cuda", wanted)}}}});
    }
    return *best;
}

Fix steps_for(const VariableChanges& changes) {
    Fix steps;
    for (const auto& [name, front, dropped] : changes.lists) {
        if (!front.empty()) {
            steps.push_back(
                {Message("repair.prepend-for-user").with("name", name).with("folders", front),
                 VariableChanges{{{name, front}}}});
        }
        if (!dropped.empty()) {
            steps.push_back(
                {Message("repair.drop-for-user").with("name", name).with("folders", dropped),
                 VariableChanges{{{name, {}, dropped}}}});
        }
    }
    for (const auto& [name, value] : changes.set) {
        steps.push_back({Message("repair.set-for-user").with("name", name).with("value", value),
                         VariableChanges{.set = {{name, value}}}});
    }
    return steps;
}

/// CUDA_PATH must not name one toolkit while nvcc and the DLLs come from another.
void require_precedence(const Host& host, const VariableChanges& changes, const Version& cuda) {
    if (const Strings ahead = find_machine_entries(host, changes); !ahead.empty()) {
        throw Refusal({{.code = Code::ToolkitMismatch,
                        .subject = "PATH",
                        .message = Message("use.machine-wins").with("folders", ahead),
                        .evidence = {because(Message("use.half-active"))},
                        .fix = {{Message("use.edit-machine-path").with("cuda", cuda)}}}});
    }
}

} // namespace

Proposal propose_use(const RepairContext& context, const CollectOptions& target,
                     const UseRequest& request, RepairReport& report) {
    const Host& host = *context.host;
    const Snapshot snapshot = require_value(collect(host, target));
    const auto& choices = report.toolkits.emplace(toolkit_choices(host, snapshot));
    if (!request.version) {
        report.notes.push_back(choices.empty() ? Message("use.no-toolkits") : Message("use.how"));
        return {};
    }
    const ToolkitChoice choice = choose(choices, *request.version);
    const VariableChanges changes = activation_of(host, snapshot, choice);
    const auto switched = host_with_variables(host, changed_environment(host, changes));
    report.notes =
        name_unmoved_frameworks(snapshot, require_value(collect(*switched, target)), choice);
    report.chosen_cuda = choice.toolkit.version;
    const Fix steps = steps_for(changes);
    if (!request.save) {
        report.steps = steps;
        return {};
    }
    require_precedence(host, changes, choice.toolkit.version);
    if (are_saved(context, saved_topic, changes)) {
        add_once(report.notes, Message("use.saved-already"));
        return {};
    }
    return {{.steps = steps}, [=, &context, &report] {
                transact(context, report, [&](Transaction& transaction) {
                    execute(transaction, steps, snapshot, target, {saved_topic});
                });
                add_once(report.notes, Message("repair.new-terminal"));
            }};
}

} // namespace cudoctor
