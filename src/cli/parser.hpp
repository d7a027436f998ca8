#pragma once

#include "cli/command.hpp"

namespace cudoctor {

/// The options that act before any command, or in its place.
struct GeneralOptions {
    bool help = false;
    bool version = false;
    std::string data_folder;
};

/// Returns the command, with its options set. The language and `json` are right also after an
/// error, so that it can be shown in them.
Result<std::unique_ptr<Subcommand>> parse_command_line(Invocation& call, GeneralOptions& general);
/// Returns the long options that a command takes, sorted.
Strings options_of(const CommandEntry& command);
/// Reads a tag such as "zh_CN.UTF-8".
std::optional<Language> language_of(std::string_view tag);

} // namespace cudoctor
