#include "apply/switch_toolkit.hpp"

#include <algorithm>

#include "apply/execute.hpp"
#include "apply/nvidia/toolkits.hpp"
#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "collect/machine/system.hpp"
#include "fixes/machine_steps.hpp"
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
                        .fix = {install_toolkit_step(wanted)}}});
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

Strings nvidia_files_of(const Consumer& consumer) {
    Strings files;
    for (const auto& use : consumer.libraries) {
        if (component_of(use.name) != nullptr) {
            files.push_back(use.chosen() != nullptr ? use.chosen()->file.path : use.name);
        }
    }
    return files;
}

/// Returns a note on each framework that is built for another CUDA or is unaffected by the switch.
std::vector<Message> name_unmoved_frameworks(const Snapshot& before, const Snapshot& after,
                                             const ToolkitChoice& choice) {
    std::vector<Message> notes;
    for (const auto& consumer : after.consumers) {
        const Consumer* const earlier = before.consumer(consumer.id);
        const Strings files = nvidia_files_of(consumer);
        const bool unmoved = earlier != nullptr && nvidia_files_of(*earlier) == files &&
                             std::ranges::none_of(files, [&](const std::string& path) {
                                 return after.paths().is_within(path, choice.toolkit.folder);
                             });
        if (consumer.cuda.known() && consumer.cuda.major() != choice.toolkit.version.major()) {
            notes.push_back(Message("use.other-cuda")
                                .with("framework", consumer.title)
                                .with("cuda", consumer.cuda));
        } else if (unmoved) {
            notes.push_back(consumer.device == Device::Cuda
                                ? Message("use.own-libraries").with("framework", consumer.title)
                                : Message("use.no-cuda").with("framework", consumer.title));
        }
    }
    return notes;
}

/// CUDA_PATH must not name one toolkit while nvcc and the DLLs come from another. Windows' system
/// PATH takes precedence over anything that a user saves.
void require_precedence(const Host& host, const ListChange& path, const Version& cuda) {
    Strings ahead;
    for (const auto& entry : host.is_windows() ? read_machine_path(host) : Strings()) {
        if (host.paths().is_among(entry, path.front)) {
            break;
        }
        if (host.paths().is_among(entry, path.dropped)) {
            ahead.push_back(entry);
        }
    }
    if (!ahead.empty()) {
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
    require_precedence(host, changes.lists.front(), choice.toolkit.version);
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
