#pragma once

#include <optional>

#include "api/target.hpp"
#include "model/log.hpp"

namespace cudoctor::api {

struct Explanation {
    LogReading reading;
    System system;
    Findings findings;
};

/// Returns the code that a word names. People copy it with what stands around it.
std::optional<Code> code_named(const std::string& typed);
/// The topic is a file, "-" for standard input, or a message itself. `input_name` is for an error.
Result<LogReading> read_log(const Host& host, const std::string& topic, const std::string& encoding,
                            const std::string& input_name);
/// Returns the snapshot of what a program runs in, if there is anything to look at.
std::optional<Snapshot> look_at_program(const Session& session, Target target,
                                        const std::string& program);
/// With a machine, the faults that are found there explain the log's symptoms.
Explanation explain(LogReading reading, const std::optional<Snapshot>& machine,
                    std::optional<Shell> shell);

} // namespace cudoctor::api
