#include "api/typed_versions.hpp"
#include "base/lists.hpp"
#include "cli/change.hpp"
#include "cli/user_command.hpp"
#include "os/process.hpp"
#include "render/shell/activation.hpp"

namespace cudoctor {
namespace {

void tell_notes(Invocation& call, RepairReport& report) {
    for (const auto& note : std::exchange(report.notes, {})) {
        call.tell(note);
    }
}

/// Returns only if the command cannot be started.
Message run_with_toolkit(Invocation& call, RepairReport& report) {
    tell_notes(call, report);
    const auto switched = api::host_after(call.host(), report.steps);
    const auto arguments = resolve_command(*switched, call.user_command.value());
    if (!arguments) {
        return arguments.error();
    }
    exec({*arguments, {}, switched->facts().environment});
    return Message("log.not-started").with("path", arguments->front());
}

void print_script(Invocation& call, RepairReport& report, Shell shell) {
    tell_notes(call, report);
    const auto script = api::script_for(call.host(), std::exchange(report.steps, {}), shell);
    if (!script) {
        report.error = script.error();
    } else if (shell == Shell::Cmd || shell == Shell::PowerShell) {
        write_exact_text(Stream::Output, *script);
    } else { // Git Bash accepts neither Windows' line endings nor its code page.
        write_bytes(Stream::Output, *script);
    }
}

class UseCommand final : public ChangeCommand {
public:
    Words words() const override { return Words::OneAndCommand; }

    void declare(OptionList& options) override {
        ChangeCommand::declare(options);
        options.text("--for", target_);
        options.flag("--save", save_);
    }

protected:
    Result<api::Change> propose(const Invocation& call,
                                const api::ChangeOptions& options) override {
        const bool named = !call.words.empty();
        if (call.user_command
                ? call.user_command->empty() || save_ || call.json || is_dry_run() || !named
                : save_ && !named) {
            return Message("use.usage");
        }
        const Version cuda = api::parse_typed_cuda(call.word());
        const std::string version = cuda.known() ? cuda.text() : call.word();
        return api::use(call.session, options, call.target(target_).collect,
                        {named ? std::optional(version) : std::nullopt, save_});
    }

    Result<ExitStatus> conclude(Invocation& call, RepairReport report) override {
        const std::optional<Shell>& shell = call.collect.shell;
        const Version& cuda = report.chosen_cuda;
        if (cuda.known() && !call.json) {
            report.toolkits.reset();
        }
        if (cuda.known() && call.user_command) {
            return run_with_toolkit(call, report);
        }
        if (cuda.known() && !save_ && shell && !call.json) {
            print_script(call, report, *shell);
        } else if (cuda.known() && !save_) { // A program cannot change its parent shell.
            append(report.notes, {Message("use.for-terminal")
                                      .with("line", activation_line(cuda, call.system().shell)),
                                  Message("use.for-command").with("cuda", cuda),
                                  Message("use.for-good").with("cuda", cuda)});
        }
        // A shell evaluates the output of `use --shell`, so the report goes to standard error.
        return show(call, std::move(report), shell && !save_ ? Stream::Error : Stream::Output);
    }

private:
    std::string target_;
    bool save_ = false;
};

} // namespace

std::unique_ptr<Subcommand> make_use_command() { return std::make_unique<UseCommand>(); }

} // namespace cudoctor
