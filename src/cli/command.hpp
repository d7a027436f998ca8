#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "api/machine.hpp"
#include "cli/option_list.hpp"
#include "cli/progress_bar.hpp"
#include "os/console.hpp"
#include "render/deployment.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

enum class ExitStatus : std::uint8_t { Healthy = 0, ErrorFound = 1, BadInput = 2 };

inline ExitStatus status_of(const Findings& findings) {
    return has_error(findings) ? ExitStatus::ErrorFound : ExitStatus::Healthy;
}

/// An Invocation holds the arguments, shared options and terminal of one run of a command.
struct Invocation {
    std::string_view command;
    Strings arguments;                   ///< These are all the arguments, as typed.
    Strings words;                       ///< Words are the positional arguments.
    std::optional<Strings> user_command; ///< The command to run follows "--".
    bool json = false;
    bool is_finished = false; ///< True if the console holds nothing that the user should read.
    TextStyle style;
    CollectOptions collect;
    DeepOptions deep;
    api::Session session;
    ProgressBar bar;

    const Host& host() const { return *session.host; }
    Language language() const { return style.language; }
    /// Returns this machine's system, with the shell that suggested commands are written for.
    System system() const;
    /// An empty name means the active Python.
    api::Target target(const std::string& name, bool runs_deep = false) const;
    std::string word() const { return words.empty() ? "" : words.front(); }
    /// Fails if there are several words, or if the only word is an empty target.
    Result<void> require_one_word(bool is_target) const;
    void print(std::string_view text, Stream stream = Stream::Output);
    /// Returns true if the user types yes.
    bool ask(const Message& question);
    /// Writes the line to standard error, with the prefix "cudoctor: ".
    void tell(const Message& line);
};

class Subcommand {
public:
    /// Words says which positional arguments the command takes.
    enum class Words : std::uint8_t { Target, One, OneAndCommand, Many };

    virtual ~Subcommand() = default;
    virtual Words words() const { return Words::Target; }
    virtual void declare(OptionList& /*options*/) {}
    /// An error means that the input was invalid. The caller prints it.
    virtual Result<ExitStatus> run(Invocation& call) = 0;
};

struct CommandEntry {
    std::string_view name; ///< The command's help text is the message "help.NAME".
    std::unique_ptr<Subcommand> (*make)();
};
std::span<const CommandEntry> all_commands();

std::unique_ptr<Subcommand> make_check_command();
std::unique_ptr<Subcommand> make_which_command();
std::unique_ptr<Subcommand> make_deps_command();
std::unique_ptr<Subcommand> make_explain_command();
std::unique_ptr<Subcommand> make_report_command();
std::unique_ptr<Subcommand> make_diff_command();
std::unique_ptr<Subcommand> make_mcp_command();
std::unique_ptr<Subcommand> make_inspect_command();
std::unique_ptr<Subcommand> make_plan_command();
std::unique_ptr<Subcommand> make_fix_command();
std::unique_ptr<Subcommand> make_install_command();
std::unique_ptr<Subcommand> make_use_command();
std::unique_ptr<Subcommand> make_undo_command();
std::unique_ptr<Subcommand> make_new_command();
std::unique_ptr<Subcommand> make_bundle_command();
std::unique_ptr<Subcommand> make_compare_command();
std::unique_ptr<Subcommand> make_ui_command();
std::unique_ptr<Subcommand> make_completions_command();

/// Serves the page until the user closes it. Returns false if no browser has opened it.
bool show_page_if_possible(Invocation& call);

void declare_machine(OptionList& options, api::MachineFlags& flags);
void declare_cuda(OptionList& options, Version& cuda);
/// Prints the result of `new` or `bundle`.
Result<ExitStatus> show_creation(Invocation& call, const Result<Creation>& made);
/// True if the shell did not expand a leading ~. Using the path would create a folder named "~".
bool starts_with_tilde(std::string_view path);

} // namespace cudoctor
