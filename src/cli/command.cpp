#include "cli/command.hpp"

#include <array>

#include "api/typed_versions.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "collect/machine/system.hpp"
#include "model/describe.hpp"

namespace cudoctor {

System Invocation::system() const {
    System here = collect_system(host());
    here.shell = collect.shell.value_or(here.shell);
    return here;
}

api::Target Invocation::target(const std::string& name, bool runs_deep) const {
    api::Target target{collect, runs_deep ? std::optional(deep) : std::nullopt};
    target.collect.target = name;
    target.collect.activates = !user_command; // The user's command inherits our environment.
    if (runs_deep && !json) {                 // Each step is announced, as it can take minutes.
        target.deep->announce = [language = language()](const DeepStep& step) {
            write_text(Stream::Error, printable(describe_step(step).in(language)) + " ...\n");
        };
    }
    return target;
}

Result<void> Invocation::require_one_word(bool is_target) const {
    if (words.size() > 1) {
        return Message("usage.many-arguments").with("command", command).with("arguments", words);
    }
    return is_target && words == Strings{""} ? Message("usage.empty-target") : Result<void>();
}

void Invocation::print(std::string_view text, Stream stream) {
    bar.erase();
    write_text(stream, text);
}

bool Invocation::ask(const Message& question) {
    print("\n" + question.in(language()), Stream::Error);
    return contains(Strings{"y", "yes", "是"}, lower(trim(read_answer())));
}

void Invocation::tell(const Message& line) {
    print(render_line(line, style, "cudoctor: "), Stream::Error);
}

std::span<const CommandEntry> all_commands() {
    static constexpr std::array entries{
        CommandEntry{"check", make_check_command},
        CommandEntry{"which", make_which_command},
        CommandEntry{"deps", make_deps_command},
        CommandEntry{"explain", make_explain_command},
        CommandEntry{"report", make_report_command},
        CommandEntry{"diff", make_diff_command},
        CommandEntry{"inspect", make_inspect_command},
        CommandEntry{"plan", make_plan_command},
        CommandEntry{"fix", make_fix_command},
        CommandEntry{"install", make_install_command},
        CommandEntry{"use", make_use_command},
        CommandEntry{"undo", make_undo_command},
        CommandEntry{"new", make_new_command},
        CommandEntry{"bundle", make_bundle_command},
        CommandEntry{"compare", make_compare_command},
        CommandEntry{"ui", make_ui_command},
        CommandEntry{"mcp", make_mcp_command},
        CommandEntry{"completions", make_completions_command},
    };
    return entries;
}

void declare_machine(OptionList& options, api::MachineFlags& flags) {
    options.text("--os", flags.os);
    options.text("--gpu", flags.gpu);
    options.text("--gpu-cc", flags.capability);
    options.text("--driver", flags.driver);
    options.text("--python-version", flags.python);
    options.text("--glibc", flags.glibc);
    options.flag("--no-avx", flags.no_avx);
}

void declare_cuda(OptionList& options, Version& cuda) {
    options.option(
        "--cuda",
        [&cuda](const std::string& typed) {
            cuda = api::parse_typed_cuda(typed);
            return cuda.known();
        },
        "11, 11.8, cu118, 12, ...");
}

Result<ExitStatus> show_creation(Invocation& call, const Result<Creation>& made) {
    if (!made) {
        return made.error();
    }
    call.print(call.json ? render_creation_json(*made, call.system(), call.language())
                         : render_creation_text(*made, call.system(), call.style));
    return status_of(made->findings);
}

bool starts_with_tilde(std::string_view path) {
    return path == "~" || path.starts_with("~/") || path.starts_with("~\\");
}

} // namespace cudoctor
