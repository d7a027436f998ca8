#pragma once

#include <cstddef>
#include <functional>

#include "os/console.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Output beyond this is dropped, so that a child which never stops printing cannot fill memory.
constexpr std::size_t child_output_limit = std::size_t{1} << 20U;

/// Runs a program without a shell and without input, and ends it at its time limit.
CommandResult run_child(const Command& command);

using OutputSink = std::function<void(Stream, std::string_view)>;
/// Runs the user's own command: on our input, with no time limit, and with its output handed on as
/// it comes. Ctrl+C ends it and not us.
CommandResult run_in_foreground(const Command& command, const OutputSink& sink);

/// Runs a program with our standard error as both its outputs, so that it may draw its progress.
CommandResult run_on_error_stream(const Command& command);

void pause_for(std::chrono::milliseconds time);

/// Hands our streams to a program, and ends as it ends. Returns only if it cannot start.
void exec(const Command& command);

} // namespace cudoctor
