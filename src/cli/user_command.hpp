#pragma once

#include "collect/logs/reader.hpp"
#include "os/host.hpp"

// The command after `explain --` or `use --`.
namespace cudoctor {

struct CommandRun {
    std::string program; ///< Its full path.
    CommandEnding ending;
};

/// With the full path of its program, as the shell would find that.
Result<Strings> resolve_command(const Host& host, Strings arguments);
/// Passes its output through, and into `reader`.
Result<CommandRun> run_user_command(const Host& host, const Strings& words, bool only_to_error,
                                    LogReader& reader);

} // namespace cudoctor
