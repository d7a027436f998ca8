#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct Quote {
    std::int64_t line = 0; ///< 0 for what is no line of the log, such as an exit status.
    std::string text;
};

/// A message that data/logs/ knows.
struct Symptom {
    std::string id;
    Code code = Code::HarmlessMessage;
    Severity severity = Severity::Error;
    std::string library; ///< The one that it names, if any.
    Message message;
    Fix fix;                   ///< Empty where the rules have to make it.
    std::vector<Code> follows; ///< The causes that would explain it.
    bool either_age = false;   ///< The GPU may as well be too old as too new.
    std::vector<Quote> quotes;
};

/// An error code of one of NVIDIA's libraries, or of Windows.
struct StatusCode {
    std::string family;
    std::int64_t number = 0;
    std::string name;

    bool operator==(const StatusCode& other) const = default;
};

/// The line that a fact comes from.
struct FactSource {
    enum class Topic : std::uint8_t { Gpu, Driver, Build, Toolkit, Package };
    Topic topic = Topic::Gpu;
    std::string package;
    Quote quote;
};

struct CommandEnding {
    std::int64_t status = 0;
    bool by_signal = false;
};

/// One statement of a log about a GPU.
struct GpuMention {
    std::string pattern; ///< Each tool numbers the GPUs in its own way.
    std::string number;  ///< Empty if the statement has none.
    std::string name;
    Version capability;
    Quote quote;
};

/// All that a log tells.
struct LogReading {
    Snapshot facts;
    bool os_known = false; ///< Else the snapshot's is only a default.
    Version cudnn;
    std::vector<FactSource> sources;
    std::vector<GpuMention> gpu_mentions; ///< Those that no later one has replaced.
    std::vector<Symptom> symptoms;        ///< The more specific first.
    std::vector<StatusCode> statuses;
    bool empty = true;
    bool lost_text = false; ///< True if some of its bytes could not be read as text.
    std::optional<CommandEnding> ending;
};

} // namespace cudoctor
