#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/message.hpp"
#include "base/text.hpp"
#include "collect/deep/deep.hpp"
#include "collect/snapshot.hpp"
#include "model/machine.hpp"

namespace cudoctor {

enum class CommandName : std::uint8_t {
    Check,
    Which,
    Deps,
    Explain,
    Report,
    Inspect,
    Plan,
    Repair, ///< `fix`.
    Install,
    Use,
    Undo,
    New,
    Bundle,
    Compare,
    Completions
};
constexpr auto names_of(CommandName /*tag*/) {
    return enum_names("check", "which", "deps", "explain", "report", "inspect", "plan", "fix",
                      "install", "use", "undo", "new", "bundle", "compare", "completions");
}

/// The flags that describe another machine.
struct MachineFlags {
    std::optional<std::string> os;
    std::optional<std::string> gpu;
    std::optional<std::string> capability;
    std::optional<std::string> driver;
    std::optional<std::string> python;
    std::optional<std::string> glibc;
    bool no_avx = false;
};

/// The flags of the commands that change things.
struct RepairFlags {
    bool yes = false;
    bool dry_run = false;
    bool through_pip = false;
    bool save = false;
    bool list = false;
    bool force = false;
    bool prune = false;
    std::optional<std::string> into;
    Version cuda;
    std::string mirror;
    std::chrono::seconds stall_limit{30};
};

/// The flags of `new`, `bundle` and `compare`.
struct DeployFlags {
    std::string sdk;
    std::string model;
    Strings folders; ///< To take libraries from.
    Strings additions;
    std::optional<std::string> precision;
    std::optional<std::string> atol;
    std::optional<std::string> rtol;
    std::optional<std::string> dtype;
};

struct Options {
    Strings arguments; ///< All of them, as they were typed.
    CommandName command = CommandName::Check;
    Language language = Language::English;
    bool json = false;
    bool verbose = false;
    bool only_missing = false;
    bool deep = false;
    bool unredacted = false;
    bool help = false;
    bool version = false;
    std::optional<Shell> shell;
    CollectOptions collect;
    DeepOptions deep_options;
    std::optional<std::string> topic; ///< The argument of a command that has no target.
    Strings user_command;             ///< What `explain` or `use` is to run.
    Strings reports;                  ///< The targets of `check`, if it has several.
    Strings sites;                    ///< The reports after --on.
    std::string output;
    Strings items; ///< What `inspect`, `plan`, `install` or `compare` was given.
    bool pip_cache = false;
    MachineFlags machine;
    RepairFlags repair;
    DeployFlags deploy;
    std::optional<std::string> format;
    std::string data_folder;
    /// What is wrong with the command line. `language` and `json` are still right, to report it in.
    std::optional<Message> error;
};

/// `locale` is the system's, such as "zh_CN.UTF-8".
Options parse_options(Strings arguments, const std::string& locale);
/// The long ones that it takes, sorted.
Strings options_of(CommandName command);
Message bad_value(std::string_view option, const std::string& value, std::string_view allowed);
bool names_report(const std::string& target);

} // namespace cudoctor
