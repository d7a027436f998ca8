#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct Quote {
    std::int64_t line = 0; ///< The number is 0 for text outside the log, such as an exit status.
    std::string text;
};

/// A symptom is a log message that matches a signature in data/logs/.
struct Symptom {
    std::string id;
    Code code = Code::HarmlessMessage;
    Severity severity = Severity::Error;
    std::string library; ///< The message names this library, if any.
    Message message;
    Fix fix;                   ///< The fix is empty if the rules must supply it.
    std::vector<Code> follows; ///< Any of these causes would explain the symptom.
    bool either_age = false;   ///< True if the GPU could be either too old or too new.
    std::vector<Quote> quotes;
};

/// A status is an error code of an NVIDIA library or of Windows.
struct StatusCode {
    std::string family;
    std::int64_t number = 0;
    std::string name;

    bool operator==(const StatusCode& other) const = default;
};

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

struct GpuMention {
    std::string pattern; ///< The pattern identifies the tool, as each numbers the GPUs differently.
    std::string number;  ///< The number is empty if the log gives none.
    std::string name;
    Version capability;
    Quote quote;
};

struct LogReading {
    Snapshot facts;
    bool os_known = false; ///< If this is false, the OS in `facts` is only a default.
    Version cudnn;
    std::vector<FactSource> sources;
    std::vector<GpuMention> gpu_mentions; ///< A later mention of a GPU replaces an earlier one.
    std::vector<Symptom> symptoms;        ///< The more specific symptoms come first.
    std::vector<StatusCode> statuses;
    bool empty = true;
    bool lost_text = false; ///< True if some bytes of the log could not be decoded.
    std::optional<CommandEnding> ending;
};

} // namespace cudoctor
