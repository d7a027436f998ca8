#pragma once

#include "collect/logs/reader.hpp"
#include "os/host.hpp"

// These functions find and run the command that follows `explain --` or `use --`.
namespace cudoctor {

struct CommandRun {
    std::string program; ///< The path is absolute.
    CommandEnding ending;
};

/// Returns the arguments with the program's name replaced by the full path that a shell would find.
Result<Strings> resolve_command(const Host& host, Strings arguments);
/// Runs the command, and copies its output both to our own output and to `reader`.
Result<CommandRun> run_user_command(const Host& host, const Strings& words, bool only_to_error,
                                    LogReader& reader);

} // namespace cudoctor
