#include "cli/change.hpp"

#include <algorithm>

#include "base/credentials.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "cli/progress_bar.hpp"
#include "collect/machine/system.hpp"
#include "collect/state.hpp"
#include "os/console.hpp"
#include "render/repair.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

/// The journal keeps the command line, and any address in it may hold a password.
Strings without_mirror(const Options& options) {
    Strings words = options.arguments;
    for (auto& word : words) {
        word = hide_credentials(
            options.repair.mirror.empty() ? word : replace_all(word, options.repair.mirror, "URL"));
    }
    return words;
}

class Dialogue {
public:
    Dialogue(const Host& host, const Options& options, const TextStyle& style)
        : host_(&host), options_(&options), style_(style), system_(collect_system(host)) {
        system_.shell = options.shell.value_or(system_.shell);
    }

    ExitStatus run(const std::function<void(const RepairContext&, RepairReport&)>& work) {
        const auto editor = make_native_editor();
        const RepairContext context{
            .host = host_,
            .editor = editor.get(),
            .progress = bar_.callback(),
            .tell = [this](const Message& message) { tell(message); },
            .approve = [this](const Findings& reasons,
                              const Fix& steps) { return approve(reasons, steps); },
            .download = {options_->repair.mirror, options_->repair.stall_limit},
            .command = without_mirror(*options_)};
        try {
            work(context, report_);
        } catch (const BadRequest& bad) {
            bar_.erase();
            return refuse(bad.reason, *options_);
        } catch (const Refusal& refusal) {
            report_.findings = refusal.findings;
        } catch (const Failure& failure) {
            report_.error = failure.reason;
        }
        name_unfinished_change();
        const bool failed = report_.error || (declined_ && !options_->repair.dry_run);
        const ExitStatus status = failed ? ExitStatus::ErrorFound : status_of(report_.findings);
        show_report();
        return status;
    }

private:
    void tell(const Message& message) {
        bar_.erase();
        write_text(Stream::Error, render_line(message, style_, "cudoctor: "));
    }

    /// Its first lines need no empty one above them.
    void print(Stream stream, std::string_view text) {
        bar_.erase();
        write_text(stream, text.substr(!printed_ && text.starts_with('\n') ? 1 : 0));
        printed_ = true;
    }

    bool approve(const Findings& reasons, const Fix& steps) {
        const RepairFlags& flags = options_->repair;
        const bool asks =
            !flags.yes && !flags.dry_run && input_is_terminal() && error_is_terminal();
        append(report_.steps, steps);
        append(shown_, reasons);
        // The question must not stand alone where the output goes into a file. A licence is named
        // before the download, also for a script.
        print(asks || options_->json ? Stream::Error : Stream::Output,
              render_proposal(system_, reasons, steps, style_));
        bool approved = flags.yes && !flags.dry_run;
        if (asks) {
            write_text(Stream::Error, "\n" + Message("repair.question").in(style_.language));
            approved = contains(Strings{"y", "yes", "是"}, lower(trim(read_answer())));
        }
        if (!approved) {
            declined_ = true;
            add_once(report_.notes, asks || flags.dry_run ? Message("repair.not-applied")
                                                          : Message("repair.needs-yes"));
        }
        return approved;
    }

    void name_unfinished_change() {
        if (std::ranges::count(report_.findings, Code::ChangeUnfinished, &Finding::code) == 0) {
            if (auto finding = check_unfinished_change(
                    {.unfinished_change = find_unfinished_change(*host_)})) {
                report_.findings.push_back(std::move(*finding));
            }
        }
    }

    void show_report() {
        if (options_->json) {
            bar_.erase();
            write_text(Stream::Output, render_repair_json(system_, report_, style_.language));
        } else {
            // What `fix` has tried in vain is shown again, with the steps to take by hand.
            std::erase_if(report_.findings, [&](const Finding& finding) {
                return (declined_ || options_->command != CommandName::Repair) &&
                       std::ranges::count(shown_, finding.message, &Finding::message) > 0;
            });
            // A shell runs what `use --shell` prints.
            const bool for_a_shell =
                options_->command == CommandName::Use && options_->shell && !options_->repair.save;
            print(for_a_shell ? Stream::Error : Stream::Output,
                  render_repair_text(system_, report_, style_));
        }
        if (report_.error) {
            tell(*report_.error);
        }
    }

    const Host* host_;
    const Options* options_;
    TextStyle style_;
    System system_;
    ProgressBar bar_;
    RepairReport report_;
    Findings shown_;
    bool declined_ = false;
    bool printed_ = false;
};

} // namespace

ExitStatus run_change(const Host& host, const Options& options, const TextStyle& style,
                      const std::function<void(const RepairContext&, RepairReport&)>& work) {
    return Dialogue(host, options, style).run(work);
}

} // namespace cudoctor
