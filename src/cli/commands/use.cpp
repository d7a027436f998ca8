#include "apply/nvidia/toolkits.hpp"
#include "apply/variables/variables.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "cli/change.hpp"
#include "cli/user_command.hpp"
#include "model/describe.hpp"
#include "os/console.hpp"
#include "os/process.hpp"
#include "render/shell/activation.hpp"

namespace cudoctor {
namespace {

constexpr const char* saved_topic = "use";

/// The newest of those whose version starts as typed.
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

class Switch {
public:
    Switch(const RepairContext& context, const Options& options, const Snapshot& snapshot,
           ToolkitChoice choice, RepairReport& report)
        : context_(&context), host_(context.host), options_(&options), report_(&report),
          choice_(std::move(choice)), changes_(activation_of(*host_, snapshot, choice_)),
          switched_(make_native_host(changed_environment(*host_, changes_))) {
        report.notes = name_unmoved_frameworks(
            snapshot, require_value(collect(*switched_, options.collect)), choice_);
    }

    void run_command() {
        tell_notes();
        const Command command{require_value(resolve_command(*switched_, options_->user_command)),
                              {},
                              switched_->facts().environment};
        exec(command);
        throw BadRequest(Message("log.not-started").with("path", command.arguments.front()));
    }

    void print_script(Shell shell) {
        tell_notes();
        VariableChanges changes = changes_;
        for (auto& list : changes.lists) {
            list.front = shell == Shell::Cmd
                             ? changed_list(*host_, list, host_->variable_text(list.name))
                             : list.front;
        }
        const std::string script = variable_script(changes, shell, host_->facts().os);
        constexpr std::size_t cmd_line_limit = 8191;
        for (const auto& line : shell == Shell::Cmd ? split_lines(script) : Strings()) {
            if (line.size() -
                    static_cast<std::size_t>(std::ranges::count_if(line, is_continuation)) >
                cmd_line_limit) {
                throw Failure(Message("use.too-long-for-cmd"));
            }
        }
        // Git Bash wants neither Windows' line ends nor its code page.
        (shell == Shell::Cmd || shell == Shell::PowerShell ? write_exact_text
                                                           : write_bytes)(Stream::Output, script);
    }

    void save() {
        // CUDA_PATH would name one toolkit while nvcc and the DLLs came from the other.
        if (const Strings ahead = find_machine_entries(*host_, changes_); !ahead.empty()) {
            throw Refusal(
                {{.code = Code::ToolkitMismatch,
                  .subject = "PATH",
                  .message = Message("use.machine-wins").with("folders", ahead),
                  .evidence = {because(Message("use.half-active"))},
                  .fix = {
                      {Message("use.edit-machine-path").with("cuda", choice_.toolkit.version)}}}});
        }
        if (are_saved(*context_, saved_topic, changes_)) {
            add_once(report_->notes, Message("use.saved-already"));
        } else if (context_->approve({}, steps())) {
            transact(*context_, *report_, [&](Transaction& transaction) {
                save_variables(transaction, saved_topic, changes_);
            });
            add_once(report_->notes, Message("repair.new-terminal"));
        }
    }

    /// No program can change the terminal that started it.
    void explain(Shell shell) {
        const Version& cuda = choice_.toolkit.version;
        report_->steps = steps();
        report_->notes.push_back(
            Message("use.for-terminal").with("line", activation_line(cuda, shell)));
        report_->notes.push_back(Message("use.for-command").with("cuda", cuda));
        report_->notes.push_back(Message("use.for-good").with("cuda", cuda));
    }

private:
    void tell_notes() {
        for (const auto& note : std::exchange(report_->notes, {})) {
            context_->tell(note);
        }
    }

    Fix steps() const {
        Fix steps;
        for (const auto& list : changes_.lists) {
            if (!list.front.empty()) {
                steps.push_back({Message("repair.prepend-for-user")
                                     .with("name", list.name)
                                     .with("folders", list.front)});
            }
            if (!list.dropped.empty()) {
                steps.push_back({Message("repair.drop-for-user")
                                     .with("name", list.name)
                                     .with("folders", list.dropped)});
            }
        }
        for (const auto& [name, value] : changes_.set) {
            steps.push_back(
                {Message("repair.set-for-user").with("name", name).with("value", value)});
        }
        return steps;
    }

    const RepairContext* context_;
    const Host* host_;
    const Options* options_;
    RepairReport* report_;
    ToolkitChoice choice_;
    VariableChanges changes_;
    std::unique_ptr<Host> switched_;
};

void use(const RepairContext& context, const Options& options, RepairReport& report) {
    const bool runs = !options.user_command.empty();
    if (runs ? options.repair.save || options.json || options.repair.dry_run || !options.topic
             : options.repair.save && !options.topic) {
        throw BadRequest(Message("use.usage"));
    }
    const Snapshot snapshot = require_value(collect(*context.host, options.collect));
    const auto choices = toolkit_choices(*context.host, snapshot);
    report.toolkits = choices;
    if (!options.topic) {
        report.notes.push_back(choices.empty() ? Message("use.no-toolkits") : Message("use.how"));
        return;
    }
    const ToolkitChoice choice = choose(choices, *options.topic);
    Switch change(context, options, snapshot, choice, report);
    if (!options.json) {
        report.toolkits.reset();
    }
    if (runs) {
        change.run_command();
    } else if (options.repair.save) {
        change.save();
    } else if (options.shell && !options.json) {
        change.print_script(*options.shell);
    } else {
        change.explain(options.shell.value_or(snapshot.system.shell));
    }
}

} // namespace

ExitStatus run_use(const Host& host, const Options& options, const TextStyle& style) {
    return run_change(
        host, options, style,
        [&](const RepairContext& context, RepairReport& report) { use(context, options, report); });
}

} // namespace cudoctor
