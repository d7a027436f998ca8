#pragma once

#include "cli/command.hpp"

namespace cudoctor {

/// These options take effect before a command runs, or replace the command.
struct GeneralOptions {
    bool help = false;
    bool version = false;
    std::string data_folder;
};

/// Returns the command with its options set. The language and `json` are set even after an error,
/// so that the error can be printed accordingly.
Result<std::unique_ptr<Subcommand>> parse_command_line(Invocation& call, GeneralOptions& general);
/// Returns the long options that a command takes, sorted.
Strings options_of(const CommandEntry& command);
/// Parses a locale tag such as "zh_CN.UTF-8".
std::optional<Language> language_of(std::string_view tag);

} // namespace cudoctor
