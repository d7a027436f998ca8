#pragma once

#include "cli/options.hpp"
#include "collect/logs/reader.hpp"

// The command after `explain --` or `use --`.
namespace cudoctor {

struct CommandRun {
    std::string program; ///< Its full path.
    CommandEnding ending;
};

/// With the full path of its program, as the shell would find that.
Result<Strings, Message> resolve_command(const Host& host, Strings arguments);
/// Passes its output through, and into `reader`.
Result<CommandRun, Message> run_user_command(const Host& host, const Options& options,
                                             LogReader& reader);
/// What to survey for a program: itself, or the Python that it is a script of.
std::string target_of_program(const Host& host, const std::string& program);

} // namespace cudoctor
